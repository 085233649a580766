# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [nim]}]
---
when: always
holds:
  chart: k8s-nim-operator
  dependencyRefs:
    - cert-manager
    - gpu-operator
  name: k8s-nim-operator
  namespace: nvidia-nim
  source: https://helm.ngc.nvidia.com/nvidia
  type: Helm
  valuesFile: components/k8s-nim-operator/values.yaml
  version: 3.1.0
