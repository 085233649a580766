operator:
  # The chart gives this hook Job no node selector, so it could land on a GPU node. With it off,
  # apply the chart's crds/ folder before an upgrade.
  upgradeCRD: false
nfd:
  enabled: false # the nfd component supplies it
driver:
  enabled: true
  # Reason: a chart bump must not reload the driver on every node. Remove when: driver rollouts are staged per node pool.
  version: "580.126.20"
  kernelModuleType: open
  upgradePolicy:
    maxParallelUpgrades: 2
dcgm:
  enabled: true # NVSentinel's GPU monitor connects to this host engine
dcgmExporter:
  serviceMonitor:
    enabled: true
    interval: 30s
    honorLabels: true # keep the workload's pod and namespace, not the exporter's
