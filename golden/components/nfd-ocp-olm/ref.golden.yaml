# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [ocp]}]
---
when: always
holds:
  manifestFiles:
    - components/nfd-ocp-olm/manifests/subscription.yaml
  name: nfd-ocp-olm
  namespace: openshift-nfd
  source: ""
  type: Helm
  valuesFile: components/nfd-ocp-olm/values.yaml
