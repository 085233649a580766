# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [h100-ocp-training]}]
---
when: always
holds:
  dependencyRefs:
    - nfd-ocp
  name: network-operator-ocp-olm
  namespace: nvidia-network-operator
  olm: true
  source: ""
  sourceFile: components/network-operator-ocp-olm/direct/subscription.yaml
  type: Direct
