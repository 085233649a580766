# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [training]}]
---
when: always
holds:
  chart: kueue
  manifestFiles:
    - components/kueue/manifests/queues.yaml
  name: kueue
  namespace: kueue-system
  source: oci://registry.k8s.io/kueue/charts
  type: Helm
  valuesFile: components/kueue/values.yaml
  version: 0.17.1
---
when: [{with: [h100-kind-training]}]
holds:
  overrides:
    controllerManager:
      replicas: 1
