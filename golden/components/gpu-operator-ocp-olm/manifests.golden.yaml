# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [ocp]}]
---
when: always
holds:
  subscription.yaml:
    OperatorGroup/gpu-operator-certified:
      apiVersion: operators.coreos.com/v1
      kind: OperatorGroup
      metadata:
        name: gpu-operator-certified
        namespace: gpu-operator
      spec:
        targetNamespaces:
          - gpu-operator
    Subscription/gpu-operator-certified:
      apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata:
        name: gpu-operator-certified
        namespace: gpu-operator
      spec:
        channel: v26.3
        installPlanApproval: Automatic
        name: gpu-operator-certified
        source: certified-operators
        sourceNamespace: openshift-marketplace
