# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: always
holds:
  chart: dra-driver-nvidia-gpu
  dependencyRefs:
    - gpu-operator
  name: nvidia-dra-driver-gpu
  namespace: nvidia-dra-driver
  source: oci://registry.k8s.io/dra-driver-nvidia/charts
  type: Helm
  valuesFile: components/nvidia-dra-driver-gpu/values.yaml
  version: 0.4.1
---
when:
  - {with: [kind]}
  - {with: [oke]}
holds:
  overrides:
    nvidiaDriverRoot: /
---
when: [{with: [gke]}]
holds:
  overrides:
    nvidiaDriverRoot: /home/kubernetes/bin/nvidia
---
when: [{with: [ocp]}]
holds:
  overrides:
    enabled: false
