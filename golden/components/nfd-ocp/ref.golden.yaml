# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [ocp]}]
---
when: always
holds:
  dependencyRefs:
    - nfd-ocp-olm
  manifestFiles:
    - components/nfd-ocp/manifests/node-feature-discovery.yaml
  name: nfd-ocp
  namespace: openshift-nfd
  source: ""
  type: Helm
