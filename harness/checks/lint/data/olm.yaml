# The kinds that each operator of OLM brings.
operators:
  - packages: [nfd]
    kinds:
      - {apiVersion: nfd.openshift.io/v1, kind: NodeFeatureDiscovery}
  - packages: [gpu-operator-certified]
    kinds:
      - {apiVersion: nvidia.com/v1, kind: ClusterPolicy, scope: Cluster}
      - {apiVersion: nvidia.com/v1alpha1, kind: NVIDIADriver, scope: Cluster}
  - packages: [nvidia-network-operator, nvidia-network-operator-certified]
    kinds:
      - {apiVersion: mellanox.com/v1alpha1, kind: NicClusterPolicy, scope: Cluster}
