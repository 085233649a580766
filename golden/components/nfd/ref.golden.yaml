# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: always
holds:
  chart: node-feature-discovery
  name: nfd
  namespace: node-feature-discovery
  source: https://kubernetes-sigs.github.io/node-feature-discovery/charts
  type: Helm
  valuesFile: components/nfd/values.yaml
  version: 0.19.0
---
when: [{with: [ocp]}]
holds:
  overrides:
    enabled: false
---
when: [{with: [training]}]
holds:
  overrides:
    topologyUpdater:
      createCRDs: true
      enable: true
