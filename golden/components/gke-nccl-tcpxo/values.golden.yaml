# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [h100-gke-cos]}]
---
when: always
holds:
  gkeAccelerator: nvidia-h100-mega-80gb
---
when: [{with: [scenario=default]}]
holds:
  acceleratedTolerations:
    - operator: Exists
---
when: [{with: [scenario=scheduled]}]
holds:
  acceleratedTolerations:
    - effect: NoSchedule
      key: nvidia.com/gpu
      operator: Equal
      value: present
