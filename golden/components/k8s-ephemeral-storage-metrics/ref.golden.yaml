# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: always
holds:
  chart: k8s-ephemeral-storage-metrics
  dependencyRefs:
    - prometheus-operator-crds
  name: k8s-ephemeral-storage-metrics
  namespace: monitoring
  source: https://jmcgrath207.github.io/k8s-ephemeral-storage-metrics/chart
  type: Helm
  valuesFile: components/k8s-ephemeral-storage-metrics/values.yaml
  version: 1.19.2
---
when: [{with: [ocp]}]
holds:
  overrides:
    enabled: false
