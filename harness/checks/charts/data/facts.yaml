# What the chart checks know about aicr, Helm and Kubernetes.

# Top-level values that aicr reads itself.
bundlerKeys: [enabled]
# The names that charts give to the switch of a feature.
switches: [enabled, enable, create, install, deploy]
# Keys whose only effect would be a name. A chart that ignores one still runs as it was meant to.
nameKeys: [fullnameOverride, nameOverride]
# What Kubernetes takes for these fields of a workload when they are left out.
fieldDefaults: {replicas: 1, maxUnavailable: 1, revisionHistoryLimit: 10, terminationGracePeriodSeconds: 30}
# With one of these a chart chooses by itself, so what a former key asked for may well ship.
ownChoices: [auto]

# Beside custom resources, the objects whose deletion is a loss. `takes` ends the sentence "the upgrade deletes it".
lastingKinds:
  CustomResourceDefinition: {takes: " and every object of its kind", losesData: true}
  Namespace: {takes: " and all that is in it", losesData: true}
  PersistentVolume: {takes: " and may delete its data", losesData: true}
  PersistentVolumeClaim: {takes: " and may delete its data", losesData: true}
  PriorityClass: {takes: ", and new pods that name it are refused"}
  RuntimeClass: {takes: ", and new pods that name it are refused"}
  Secret: {takes: " with its content"}
  StatefulSet: {takes: " and its pods, whose volumes no successor takes over"}
  StorageClass: {takes: ", and new claims that name it stay pending"}

# The first row that fits counts. One without `kinds` fits every kind.
removedApis:
  - {api: extensions/v1beta1, kinds: [Ingress], in: "1.22", use: networking.k8s.io/v1}
  - {api: extensions/v1beta1, kinds: [NetworkPolicy], in: "1.16", use: networking.k8s.io/v1}
  - {api: extensions/v1beta1, kinds: [PodSecurityPolicy], in: "1.16", use: Pod Security admission}
  - {api: extensions/v1beta1, in: "1.16", use: apps/v1}
  - {api: apps/v1beta1, in: "1.16", use: apps/v1}
  - {api: apps/v1beta2, in: "1.16", use: apps/v1}
  - {api: admissionregistration.k8s.io/v1beta1, kinds: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration],
     in: "1.22", use: admissionregistration.k8s.io/v1}
  - {api: apiextensions.k8s.io/v1beta1, in: "1.22", use: apiextensions.k8s.io/v1}
  - {api: apiregistration.k8s.io/v1beta1, in: "1.22", use: apiregistration.k8s.io/v1}
  - {api: certificates.k8s.io/v1beta1, kinds: [CertificateSigningRequest], in: "1.22", use: certificates.k8s.io/v1}
  - {api: coordination.k8s.io/v1beta1, kinds: [Lease], in: "1.22", use: coordination.k8s.io/v1}
  - {api: networking.k8s.io/v1beta1, kinds: [Ingress, IngressClass], in: "1.22", use: networking.k8s.io/v1}
  - {api: rbac.authorization.k8s.io/v1beta1, in: "1.22", use: rbac.authorization.k8s.io/v1}
  - {api: scheduling.k8s.io/v1beta1, kinds: [PriorityClass], in: "1.22", use: scheduling.k8s.io/v1}
  - {api: storage.k8s.io/v1beta1, kinds: [CSIDriver, CSINode, StorageClass, VolumeAttachment], in: "1.22",
     use: storage.k8s.io/v1}
  - {api: batch/v1beta1, in: "1.25", use: batch/v1}
  - {api: discovery.k8s.io/v1beta1, in: "1.25", use: discovery.k8s.io/v1}
  - {api: events.k8s.io/v1beta1, in: "1.25", use: events.k8s.io/v1}
  - {api: autoscaling/v2beta1, in: "1.25", use: autoscaling/v2}
  - {api: policy/v1beta1, kinds: [PodSecurityPolicy], in: "1.25", use: Pod Security admission}
  - {api: policy/v1beta1, in: "1.25", use: policy/v1}
  - {api: node.k8s.io/v1beta1, in: "1.25", use: node.k8s.io/v1}
  - {api: autoscaling/v2beta2, in: "1.26", use: autoscaling/v2}
  - {api: flowcontrol.apiserver.k8s.io/v1beta1, in: "1.26", use: flowcontrol.apiserver.k8s.io/v1}
  - {api: storage.k8s.io/v1beta1, kinds: [CSIStorageCapacity], in: "1.27", use: storage.k8s.io/v1}
  - {api: flowcontrol.apiserver.k8s.io/v1beta2, in: "1.29", use: flowcontrol.apiserver.k8s.io/v1}
  - {api: flowcontrol.apiserver.k8s.io/v1beta3, in: "1.32", use: flowcontrol.apiserver.k8s.io/v1}

# Fields that the API server refuses to change, each with what it takes when the field is left out.
immutable:
  Deployment: {spec.selector: null}
  DaemonSet: {spec.selector: null}
  ReplicaSet: {spec.selector: null}
  StatefulSet:
    {spec.selector: null, spec.serviceName: null, spec.volumeClaimTemplates: null, spec.podManagementPolicy: OrderedReady}
  Job: {spec.template: null, spec.completionMode: NonIndexed}
  PersistentVolumeClaim: {spec.accessModes: null, spec.storageClassName: null, spec.volumeMode: Filesystem}
  Secret: {type: Opaque}
  RoleBinding: {roleRef.kind: null, roleRef.name: null}
  ClusterRoleBinding: {roleRef.kind: null, roleRef.name: null}
  StorageClass: {provisioner: null, parameters: null, reclaimPolicy: Delete, volumeBindingMode: Immediate}
  CSIDriver: {spec.attachRequired: true, spec.volumeLifecycleModes: [Persistent]}
  PriorityClass: {value: null, preemptionPolicy: PreemptLowerPriority}
  RuntimeClass: {handler: null}
  CustomResourceDefinition: {spec.scope: null, spec.names.kind: null}
