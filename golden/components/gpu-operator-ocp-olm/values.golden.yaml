# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [ocp]}]
---
when: always
holds:
  channel: v26.3
  source: certified-operators
