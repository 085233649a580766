# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{without: [ocp]}]
---
when: always
holds:
  dcgm:
    enabled: true
  dcgmExporter:
    serviceMonitor:
      enabled: true
      honorLabels: true
      interval: 30s
  driver:
    kernelModuleType: open
    upgradePolicy:
      maxParallelUpgrades: 2
    version: 580.126.20
  nfd:
    enabled: false
  operator:
    upgradeCRD: false
---
when:
  - {with: [eks, gb200-any]}
  - {with: [h100-eks]}
holds:
  gdrcopy:
    enabled: true
---
when:
  - {with: [gb200-any]}
  - {with: [h100-kind]}
holds:
  migManager:
    enabled: false
---
when:
  - {with: [kind]}
  - {with: [oke]}
holds:
  toolkit:
    enabled: false
---
when:
  - {with: [kind]}
  - {with: [oke]}
  - {with: [gke]}
holds:
  driver:
    enabled: false
---
when: [{with: [aks]}]
holds:
  driver:
    rdma:
      enabled: true
---
when: [{with: [gb200-eks]}]
holds:
  driver:
    kernelModuleConfig:
      name: driver-options
---
when: [{with: [gke]}]
holds:
  hostPaths:
    driverInstallDir: /home/kubernetes/bin/nvidia
  toolkit:
    installDir: /home/kubernetes/bin/nvidia
---
when: [{with: [scenario=default]}]
holds:
  daemonsets:
    tolerations:
      - operator: Exists
  operator:
    tolerations:
      - operator: Exists
---
when: [{with: [scenario=scheduled]}]
holds:
  daemonsets:
    tolerations:
      - effect: NoSchedule
        key: nvidia.com/gpu
        operator: Equal
        value: present
  operator:
    nodeSelector:
      aicr.run/node-type: system
    tolerations:
      - effect: NoSchedule
        key: dedicated
        operator: Equal
        value: system
---
when: [{without: [gke, kind, oke]}]
holds:
  driver:
    enabled: true
