# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [h100-ocp-training]}]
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
          version: doca3.3.0-26.01-1.0.0.0-0
