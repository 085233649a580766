# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [inference]}]
---
when: always
holds:
  chart: kgateway-crds
  name: kgateway-crds
  namespace: kgateway-system
  source: oci://cr.kgateway.dev/kgateway-dev/charts
  type: Helm
  version: v2.0.0
