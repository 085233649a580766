# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: always
holds:
  chart: kai-scheduler
  name: kai-scheduler
  namespace: kai-scheduler
  source: oci://ghcr.io/kai-scheduler/kai-scheduler
  type: Helm
  valuesFile: components/kai-scheduler/values.yaml
  version: v0.14.1
---
when: [{with: [ocp]}]
holds:
  dependencyRefs:
    - gpu-operator
    - gpu-operator-ocp
---
when: [{without: [ocp]}]
holds:
  dependencyRefs:
    - gpu-operator
