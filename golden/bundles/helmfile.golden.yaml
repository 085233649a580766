# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: always
holds:
  helmDefaults:
    createNamespace: true
    timeout: 600
    wait: true
