# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [inference]}]
---
when: always
holds:
  chart: kgateway
  dependencyRefs:
    - kgateway-crds
  name: kgateway
  namespace: kgateway-system
  source: oci://cr.kgateway.dev/kgateway-dev/charts
  type: Helm
  valuesFile: components/kgateway/values.yaml
  version: v2.0.0
