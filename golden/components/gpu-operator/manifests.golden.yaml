# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present:
  - {with: [gke]}
  - {with: [gb200-eks]}
---
when: [{with: [eks]}]
holds:
  driver-options.yaml:
    ConfigMap/driver-options:
      apiVersion: v1
      data:
        nvidia.conf: |
          NVreg_GrdmaPciTopoCheckOverride=1
      kind: ConfigMap
      metadata:
        name: driver-options
        namespace: gpu-operator
---
when: [{with: [gke]}]
holds:
  gke-critical-pods-quota.yaml:
    ResourceQuota/aicr-gke-critical-pods:
      apiVersion: v1
      kind: ResourceQuota
      metadata:
        name: aicr-gke-critical-pods
        namespace: gpu-operator
      spec:
        hard:
          pods: "32"
        scopeSelector:
          matchExpressions:
            - operator: In
              scopeName: PriorityClass
              values:
                - system-node-critical
                - system-cluster-critical
