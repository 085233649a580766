# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [h100-ocp-training]}]
---
when: always
holds:
  subscription.yaml:
    OperatorGroup/nvidia-network-operator:
      apiVersion: operators.coreos.com/v1
      kind: OperatorGroup
      metadata:
        name: nvidia-network-operator
        namespace: nvidia-network-operator
      spec:
        targetNamespaces:
          - nvidia-network-operator
    Subscription/nvidia-network-operator:
      apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata:
        name: nvidia-network-operator
        namespace: nvidia-network-operator
      spec:
        channel: v26.1
        installPlanApproval: Automatic
        name: nvidia-network-operator
        source: certified-operators
        sourceNamespace: openshift-marketplace
