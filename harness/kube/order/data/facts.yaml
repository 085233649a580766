# What the proof of install order knows about Kubernetes, Helm and particular custom kinds.

# Every cluster has these, as patterns.
standingNamespaces: [default, kube-system, kube-public, kube-node-lease]
serviceNamespaces:
  gke: [gke-managed-*, gmp-system, gmp-public]
  ocp: [openshift, openshift-config, openshift-marketplace, openshift-monitoring, openshift-operators]
# The API groups whose CRDs a service may bring.
serviceGroups:
  eks: ["*.k8s.aws", "*.amazonaws.com"]
  gke: ["*.gke.io", cloud.google.com, monitoring.googleapis.com]
  ocp: ["*.openshift.io", "*.coreos.com", k8s.cni.cncf.io]
# Kubernetes makes these itself, wherever they are needed.
standingObjects:
  ServiceAccount: [default]
  ConfigMap: [kube-root-ca.crt, openshift-service-ca.crt]
  PriorityClass: [system-node-critical, system-cluster-critical]
# The provider or the node image may bring these, so it is no finding that no release makes one.
providersKinds: [RuntimeClass, StorageClass]

# These may come and go with the hook Job that they serve.
hookSupportKinds:
  [ServiceAccount, Role, RoleBinding, ClusterRole, ClusterRoleBinding, ConfigMap, Secret, NetworkPolicy,
   CiliumNetworkPolicy, PodSecurityPolicy, SecurityContextConstraints]

# Kinds that only configure, as patterns: nothing runs or is stored under them. Any other may own workloads or data.
passiveKinds:
  ["*Rule", "*Parameters", "*Runtime", "*Monitor", "*Class", "*Flavor", "*Template", "*WebhookConfiguration", LimitRange,
   OperatorGroup, PodDisruptionBudget, ResourceQuota]

# Custom resources for which a controller makes an object of the name at `path`.
makers:
  cert-manager.io/Certificate: {kind: Secret, path: spec.secretName}
  external-secrets.io/ExternalSecret: {kind: Secret, path: spec.target.name}
  bitnami.com/SealedSecret: {kind: Secret, path: metadata.name}

# A field of a custom resource may name an object of these kinds if its key, or that of its map, holds the word.
referenceWords:
  config: [ConfigMap, Secret]
  secret: [Secret]
  serviceaccount: [ServiceAccount]
  priorityclass: [PriorityClass]
  runtimeclass: [RuntimeClass]
  storageclass: [StorageClass]
# Custom resources that report themselves not ready until their pods run, so that a deployer which waits, waits for them.
awaitedKinds: [nvidia.com/ClusterPolicy, nvidia.com/NVIDIADriver]
