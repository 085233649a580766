# The kinds that OLM itself serves.
own:
  - {apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, plural: subscriptions, shortNames: [sub]}
  - {apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, plural: clusterserviceversions, shortNames: [csv]}
  - {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, plural: operatorgroups}

# The kinds that each operator brings. Custom resources of any other operator are reported as not simulated.
operators:
  - packages: [nfd]
    kinds:
      - {apiVersion: nfd.openshift.io/v1, kind: NodeFeatureDiscovery, plural: nodefeaturediscoveries}
  - packages: [gpu-operator-certified]
    kinds:
      - {apiVersion: nvidia.com/v1, kind: ClusterPolicy, plural: clusterpolicies, scope: Cluster}
      - {apiVersion: nvidia.com/v1alpha1, kind: NVIDIADriver, plural: nvidiadrivers, scope: Cluster}
  - packages: [nvidia-network-operator, nvidia-network-operator-certified]
    kinds:
      - {apiVersion: mellanox.com/v1alpha1, kind: NicClusterPolicy, plural: nicclusterpolicies, scope: Cluster}
