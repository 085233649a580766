# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [eks]}]
---
when: always
holds:
  fullnameOverride: aws-efa-k8s-device-plugin
  resources:
    requests:
      cpu: 20m
      memory: 32Mi
---
when: [{with: [scenario=default]}]
holds:
  tolerations:
    - operator: Exists
---
when: [{with: [scenario=scheduled]}]
holds:
  nodeSelector:
    aicr.run/node-type: accelerated
  tolerations:
    - effect: NoSchedule
      key: nvidia.com/gpu
      operator: Equal
      value: present
