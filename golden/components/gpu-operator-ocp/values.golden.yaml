# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [ocp]}]
---
when: always
holds:
  devicePlugin:
    enabled: true
---
when: [{with: [h100-ocp-training]}]
holds:
  driver:
    rdma:
      enabled: true
---
when: [{with: [ocp-inference]}]
holds:
  migManager:
    enabled: true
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
---
when: [{without: [h100-ocp-training]}]
holds:
  driver:
    rdma:
      enabled: false
---
when: [{without: [ocp-inference]}]
holds:
  migManager:
    enabled: false
