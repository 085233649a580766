# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present:
  - {with: [h100-aks-ubuntu]}
  - {with: [gb200-eks-ubuntu]}
  - {with: [h100-eks-ubuntu]}
---
when: always
holds:
  dependencyRefs:
    - nodewright-operator
  manifestFiles:
    - components/nodewright-customizations/manifests/tuned.yaml
  name: nodewright-customizations
  namespace: skyhook
  source: ""
  type: Helm
  valuesFile: components/nodewright-customizations/values.yaml
---
when:
  - {with: [training], without: [kubeflow]}
  - {with: [h100-aks-training]}
  - {with: [gb200-eks-training]}
  - {with: [h100-eks-training]}
holds:
  overrides:
    intent: multiNodeTraining
---
when: [{with: [gb200-any]}]
holds:
  overrides:
    accelerator: gb200
---
when: [{with: [h100-any]}]
holds:
  overrides:
    accelerator: h100
