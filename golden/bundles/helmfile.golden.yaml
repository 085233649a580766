# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: [{with: [h100-ocp-training]}]
holds:
  refused: helmfile cannot take the Direct component network-operator-ocp-olm, which kubectl applies; use --deployer helm, or describe it as a chart of manifestFiles
---
when: [{without: [h100-ocp-training]}]
holds:
  helmDefaults:
    createNamespace: true
    timeout: 600
    wait: true
