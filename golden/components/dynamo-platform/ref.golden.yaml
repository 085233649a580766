# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [dynamo]}]
---
when: always
holds:
  chart: dynamo-platform
  dependencyRefs:
    - gpu-operator
    - kai-scheduler
    - kube-prometheus-stack
  name: dynamo-platform
  namespace: dynamo-system
  source: https://helm.ngc.nvidia.com/nvidia/ai-dynamo
  type: Helm
  valuesFile: components/dynamo-platform/values.yaml
  version: 1.2.1
