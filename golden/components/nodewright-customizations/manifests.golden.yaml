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
  tuned.yaml:
    Skyhook/tuned:
      apiVersion: skyhook.nvidia.com/v1alpha1
      kind: Skyhook
      metadata:
        name: tuned
      spec:
        interruptionBudget:
          count: 1
        packages:
          nvidia-tuned:
            image: ghcr.io/nvidia/nodewright-packages/nvidia-tuned
            interrupt:
              type: reboot
            version: 0.3.1
---
when:
  - {with: [training], without: [kubeflow]}
  - {with: [h100-aks-training]}
  - {with: [gb200-eks-training]}
  - {with: [h100-eks-training]}
holds:
  tuned.yaml:
    Skyhook/tuned:
      spec:
        packages:
          nvidia-tuned:
            configMap:
              intent: multiNodeTraining
---
when: [{with: [gb200-any]}]
holds:
  tuned.yaml:
    Skyhook/tuned:
      spec:
        packages:
          nvidia-tuned:
            configMap:
              accelerator: gb200
---
when: [{with: [h100-any]}]
holds:
  tuned.yaml:
    Skyhook/tuned:
      spec:
        packages:
          nvidia-tuned:
            configMap:
              accelerator: h100
---
when: [{with: [scenario=default]}]
holds:
  tuned.yaml:
    Skyhook/tuned:
      spec:
        additionalTolerations:
          - operator: Exists
---
when: [{with: [scenario=scheduled]}]
holds:
  tuned.yaml:
    Skyhook/tuned:
      spec:
        additionalTolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Equal
            value: present
        nodeSelectors:
          matchLabels:
            aicr.run/node-type: accelerated
        podNonInterruptLabels:
          matchLabels:
            team: training
---
when: [{without: [gb200-eks-training, h100-aks-training, h100-eks-training]}]
holds:
  tuned.yaml:
    Skyhook/tuned:
      spec:
        packages:
          nvidia-tuned:
            configMap:
              intent: inference
