# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [h100-ocp-training]}]
---
when: always
holds:
  dependencyRefs:
    - network-operator-ocp-olm
  name: network-operator-ocp
  namespace: nvidia-network-operator
  source: ""
  sourceFile: components/network-operator-ocp/direct/nic-cluster-policy.yaml
  type: Direct
