# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [ocp]}]
---
when: always
holds:
  dependencyRefs:
    - nfd-ocp
  manifestFiles:
    - components/gpu-operator-ocp-olm/manifests/subscription.yaml
  name: gpu-operator-ocp-olm
  namespace: gpu-operator
  source: ""
  type: Helm
  valuesFile: components/gpu-operator-ocp-olm/values.yaml
