# OLM's lifecycle: a Subscription gets a ClusterServiceVersion, which brings the operator's CRDs and then succeeds.
# The annotation aicr-harness/olm on a Subscription injects a fault: `fail`, or `never` for no CSV at all.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata:
  name: resolve-subscription
spec:
  resourceRef: {apiGroup: operators.coreos.com/v1alpha1, kind: Subscription}
  selector:
    matchExpressions:
      - {key: .status.installedCSV, operator: DoesNotExist}
      - {key: '.metadata.annotations["aicr-harness/olm"]', operator: NotIn, values: [never]}
  steps:
    - apply:
        template: |
          apiVersion: operators.coreos.com/v1alpha1
          kind: ClusterServiceVersion
          metadata:
            name: {{ printf "%s.v0.0.0-simulated" .spec.name | Quote }}
            namespace: {{ .metadata.namespace | Quote }}
          spec:
            displayName: {{ .spec.name | Quote }}
            fault: "{{ with .metadata.annotations }}{{ or (index . "aicr-harness/olm") "" }}{{ end }}"
    - patch:
        type: merge
        root: status
        subresource: status
        template: |
          state: AtLatestKnown
          currentCSV: {{ printf "%s.v0.0.0-simulated" .spec.name | Quote }}
          installedCSV: {{ printf "%s.v0.0.0-simulated" .spec.name | Quote }}
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata:
  name: fail-csv
spec:
  resourceRef: {apiGroup: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion}
  selector:
    matchExpressions:
      - {key: .status.phase, operator: DoesNotExist}
      - {key: .spec.fault, operator: In, values: [fail]}
  steps:
    - patch:
        type: merge
        root: status
        subresource: status
        template: "{phase: Failed, reason: InstallCheckFailed, message: the fault was injected}"
