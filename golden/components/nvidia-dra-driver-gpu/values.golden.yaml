# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{without: [ocp]}]
---
when: always
holds:
  controller:
    podAnnotations:
      aicr.run/gpu-operator-chart-version: v26.3.2
  kubeletPlugin:
    podAnnotations:
      aicr.run/gpu-operator-chart-version: v26.3.2
  nameOverride: nvidia-dra-driver-gpu
  resources:
    computeDomains:
      enabled: true
    gpus:
      enabled: false
---
when:
  - {with: [kind]}
  - {with: [oke]}
holds:
  nvidiaDriverRoot: /
---
when: [{with: [gke]}]
holds:
  nvidiaDriverRoot: /home/kubernetes/bin/nvidia
---
when: [{with: [scenario=default]}]
holds:
  controller:
    tolerations:
      - operator: Exists
  kubeletPlugin:
    tolerations:
      - operator: Exists
---
when: [{with: [scenario=scheduled]}]
holds:
  controller:
    nodeSelector:
      aicr.run/node-type: system
    tolerations:
      - effect: NoSchedule
        key: dedicated
        operator: Equal
        value: system
  kubeletPlugin:
    nodeSelector:
      aicr.run/node-type: accelerated
    tolerations:
      - effect: NoSchedule
        key: nvidia.com/gpu
        operator: Equal
        value: present
---
when: [{without: [gke, kind, oke]}]
holds:
  nvidiaDriverRoot: /run/nvidia/driver
