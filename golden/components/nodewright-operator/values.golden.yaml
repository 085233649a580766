# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{without: [kind, ocp]}]
---
when: always
holds:
  fullnameOverride: skyhook-operator
---
when: [{with: [scenario=default]}]
holds:
  controllerManager:
    tolerations:
      - operator: Exists
---
when: [{with: [scenario=scheduled]}]
holds:
  controllerManager:
    manager:
      env:
        runtimeRequiredTaint: skyhook.nvidia.com/runtime-required=true:NoSchedule
    selectors:
      aicr.run/node-type: system
    tolerations:
      - effect: NoSchedule
        key: dedicated
        operator: Equal
        value: system
  estimatedNodeCount: 16
