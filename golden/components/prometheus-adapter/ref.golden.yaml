# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: always
holds:
  chart: prometheus-adapter
  dependencyRefs:
    - kube-prometheus-stack
  name: prometheus-adapter
  namespace: monitoring
  source: https://prometheus-community.github.io/helm-charts
  type: Helm
  valuesFile: components/prometheus-adapter/values.yaml
  version: 5.3.0
---
when: [{with: [ocp]}]
holds:
  overrides:
    enabled: false
