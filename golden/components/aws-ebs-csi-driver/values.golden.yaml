# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [eks]}]
---
when: always
holds:
  defaultStorageClass:
    enabled: true
  node:
    enableWindows: false
---
when: [{with: [scenario=default]}]
holds:
  controller:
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
