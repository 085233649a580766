# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{without: [ocp]}]
---
when: always
holds: {}
