# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [aks]}]
---
when: always
holds:
  nic-cluster-policy.yaml:
    NicClusterPolicy/nic-cluster-policy:
      apiVersion: mellanox.com/v1alpha1
      kind: NicClusterPolicy
      metadata:
        name: nic-cluster-policy
      spec:
        ofedDriver:
          image: doca-driver
          repository: nvcr.io/nvidia/mellanox
          version: doca3.2.0-25.10-1.2.8.0-2
        rdmaSharedDevicePlugin:
          config: |
            {"configList": [{"resourceName": "ib", "rdmaHcaMax": 64, "selectors": {"linkTypes": ["infiniband"]}}]}
          image: k8s-rdma-shared-dev-plugin
          repository: nvcr.io/nvidia/mellanox
          version: network-operator-v26.1.0
---
when: [{with: [scenario=default]}]
holds:
  nic-cluster-policy.yaml:
    NicClusterPolicy/nic-cluster-policy:
      spec:
        tolerations:
          - operator: Exists
---
when: [{with: [scenario=scheduled]}]
holds:
  nic-cluster-policy.yaml:
    NicClusterPolicy/nic-cluster-policy:
      spec:
        tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Equal
            value: present
