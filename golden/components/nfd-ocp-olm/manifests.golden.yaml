# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [ocp]}]
---
when: always
holds:
  subscription.yaml:
    OperatorGroup/nfd:
      apiVersion: operators.coreos.com/v1
      kind: OperatorGroup
      metadata:
        name: nfd
        namespace: openshift-nfd
      spec:
        targetNamespaces:
          - openshift-nfd
    Subscription/nfd:
      apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata:
        name: nfd
        namespace: openshift-nfd
      spec:
        channel: stable
        installPlanApproval: Automatic
        name: nfd
        source: redhat-operators
        sourceNamespace: openshift-marketplace
