# For a cluster with a monitoring stack of its own. It has no criteria, so it applies only as a parent.
# Some conformance checks probe the stack that this leaves out, and a list can only be cleared whole.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: without-monitoring
spec:
  componentRefs:
    - name: prometheus-operator-crds
      overrides:
        enabled: false
    - name: kube-prometheus-stack
      overrides:
        enabled: false
    - name: prometheus-adapter
      overrides:
        enabled: false
    - name: k8s-ephemeral-storage-metrics
      overrides:
        enabled: false
  validation:
    conformance:
      checks: []
