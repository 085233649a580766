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
  tuned:
    image: ghcr.io/nvidia/nodewright-packages/nvidia-tuned
    version: 0.3.1
---
when:
  - {with: [training], without: [kubeflow]}
  - {with: [h100-aks-training]}
  - {with: [gb200-eks-training]}
  - {with: [h100-eks-training]}
holds:
  intent: multiNodeTraining
---
when: [{with: [gb200-any]}]
holds:
  accelerator: gb200
---
when: [{with: [h100-any]}]
holds:
  accelerator: h100
---
when: [{with: [scenario=default]}]
holds:
  acceleratedTolerations:
    - operator: Exists
---
when: [{with: [scenario=scheduled]}]
holds:
  acceleratedNodeSelector:
    aicr.run/node-type: accelerated
  acceleratedTolerations:
    - effect: NoSchedule
      key: nvidia.com/gpu
      operator: Equal
      value: present
  workloadSelector:
    team: training
---
when: [{without: [gb200-eks-training, h100-aks-training, h100-eks-training]}]
holds:
  intent: inference
