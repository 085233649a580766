# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [ocp]}]
---
when: always
holds:
  cluster-policy.yaml:
    ClusterPolicy/cluster-policy:
      apiVersion: nvidia.com/v1
      kind: ClusterPolicy
      metadata:
        name: cluster-policy
      spec:
        daemonsets:
          updateStrategy: RollingUpdate
        dcgm:
          enabled: true
        dcgmExporter:
          enabled: true
        devicePlugin:
          enabled: true
        driver:
          enabled: true
        gfd:
          enabled: true
        nodeStatusExporter:
          enabled: true
        operator:
          use_ocp_driver_toolkit: true
        toolkit:
          enabled: true
---
when: [{with: [h100-ocp-training]}]
holds:
  cluster-policy.yaml:
    ClusterPolicy/cluster-policy:
      spec:
        driver:
          rdma:
            enabled: true
---
when: [{with: [ocp-inference]}]
holds:
  cluster-policy.yaml:
    ClusterPolicy/cluster-policy:
      spec:
        migManager:
          enabled: true
---
when: [{with: [scenario=default]}]
holds:
  cluster-policy.yaml:
    ClusterPolicy/cluster-policy:
      spec:
        daemonsets:
          tolerations:
            - operator: Exists
---
when: [{with: [scenario=scheduled]}]
holds:
  cluster-policy.yaml:
    ClusterPolicy/cluster-policy:
      spec:
        daemonsets:
          tolerations:
            - effect: NoSchedule
              key: nvidia.com/gpu
              operator: Equal
              value: present
---
when: [{without: [h100-ocp-training]}]
holds:
  cluster-policy.yaml:
    ClusterPolicy/cluster-policy:
      spec:
        driver:
          rdma:
            enabled: false
---
when: [{without: [ocp-inference]}]
holds:
  cluster-policy.yaml:
    ClusterPolicy/cluster-policy:
      spec:
        migManager:
          enabled: false
