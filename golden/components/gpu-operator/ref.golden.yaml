# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: always
holds:
  chart: gpu-operator
  name: gpu-operator
  namespace: gpu-operator
  source: https://helm.ngc.nvidia.com/nvidia
  type: Helm
  version: v26.3.2
---
when:
  - {with: [eks, gb200-any]}
  - {with: [h100-eks]}
holds:
  overrides:
    gdrcopy:
      enabled: true
---
when:
  - {with: [gb200-any]}
  - {with: [h100-kind]}
holds:
  overrides:
    migManager:
      enabled: false
---
when:
  - {with: [gb200-eks-ubuntu]}
  - {with: [h100-eks-ubuntu]}
holds:
  dependencyRefs:
    - nfd
    - prometheus-operator-crds
    - nodewright-customizations
---
when:
  - {with: [kind]}
  - {with: [oke]}
holds:
  valuesFile: components/gpu-operator/values-host-driver.yaml
---
when: [{with: [aks], without: [h100-aks-ubuntu]}]
holds:
  dependencyRefs:
    - nfd
    - prometheus-operator-crds
    - network-operator
---
when: [{with: [aks]}]
holds:
  overrides:
    driver:
      rdma:
        enabled: true
---
when: [{with: [gb200-eks]}]
holds:
  overrides:
    driver:
      kernelModuleConfig:
        name: driver-options
  preManifestFiles:
    - components/gpu-operator/manifests/driver-options.yaml
---
when: [{with: [gke]}]
holds:
  valuesFile: components/gpu-operator/values-gke.yaml
---
when: [{with: [h100-aks-ubuntu]}]
holds:
  dependencyRefs:
    - nfd
    - prometheus-operator-crds
    - network-operator
    - nodewright-customizations
---
when: [{with: [ocp]}]
holds:
  overrides:
    enabled: false
---
when: [{without: [aks, gb200-eks-ubuntu, h100-eks-ubuntu]}]
holds:
  dependencyRefs:
    - nfd
    - prometheus-operator-crds
---
when: [{without: [gke, kind, oke]}]
holds:
  valuesFile: components/gpu-operator/values.yaml
