# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: always
holds:
  chart: cert-manager
  name: cert-manager
  namespace: cert-manager
  source: https://charts.jetstack.io
  type: Helm
  valuesFile: components/cert-manager/values.yaml
  version: v1.20.2
