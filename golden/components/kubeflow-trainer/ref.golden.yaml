# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [kubeflow]}]
---
when: always
holds:
  chart: kubeflow-trainer
  dependencyRefs:
    - gpu-operator
  manifestFiles:
    - components/kubeflow-trainer/manifests/torch-runtime.yaml
  name: kubeflow-trainer
  namespace: kubeflow
  source: oci://ghcr.io/kubeflow/charts
  type: Helm
  valuesFile: components/kubeflow-trainer/values.yaml
  version: 2.2.0
