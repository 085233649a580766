# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [gke]}]
---
when: always
holds:
  gke-critical-pods-quota.yaml:
    ResourceQuota/aicr-gke-critical-pods:
      apiVersion: v1
      kind: ResourceQuota
      metadata:
        name: aicr-gke-critical-pods
        namespace: nvidia-dra-driver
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
