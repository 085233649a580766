# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: always
holds:
  chart: nodewright
  name: nodewright-operator
  namespace: skyhook
  source: oci://ghcr.io/nvidia/nodewright/charts
  type: Helm
  valuesFile: components/nodewright-operator/values.yaml
  version: v0.17.1
---
when:
  - {with: [kind]}
  - {with: [ocp]}
holds:
  overrides:
    enabled: false
