# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: always
holds:
  chart: prometheus-operator-crds
  name: prometheus-operator-crds
  namespace: monitoring
  source: https://prometheus-community.github.io/helm-charts
  type: Helm
  version: 28.0.1
---
when: [{with: [ocp]}]
holds:
  overrides:
    enabled: false
