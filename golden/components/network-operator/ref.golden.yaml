# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [aks]}]
---
when: always
holds:
  chart: network-operator
  dependencyRefs:
    - nfd
  manifestFiles:
    - components/network-operator/manifests/nic-cluster-policy.yaml
  name: network-operator
  namespace: nvidia-network-operator
  source: https://helm.ngc.nvidia.com/nvidia
  type: Helm
  valuesFile: components/network-operator/values.yaml
  version: 26.1.1
