# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: always
holds:
  defaultQueue:
    createDefaultQueue: true
  scheduler:
    placementStrategy: binpack
---
when: [{with: [scenario=default]}]
holds:
  global:
    tolerations:
      - operator: Exists
---
when: [{with: [scenario=scheduled]}]
holds:
  global:
    nodeSelector:
      aicr.run/node-type: system
    tolerations:
      - effect: NoSchedule
        key: dedicated
        operator: Equal
        value: system
