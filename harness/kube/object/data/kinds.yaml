# With the groups that have no dot, such as `apps`, these are the API groups of Kubernetes itself.
# Others that end in k8s.io, such as gateway.networking.k8s.io, come from CRDs.
builtIn:
  - admissionregistration.k8s.io
  - apiextensions.k8s.io
  - apiregistration.k8s.io
  - authentication.k8s.io
  - authorization.k8s.io
  - certificates.k8s.io
  - coordination.k8s.io
  - discovery.k8s.io
  - events.k8s.io
  - flowcontrol.apiserver.k8s.io
  - internal.apiserver.k8s.io
  - networking.k8s.io
  - node.k8s.io
  - rbac.authorization.k8s.io
  - resource.k8s.io
  - scheduling.k8s.io
  - storage.k8s.io
  - storagemigration.k8s.io

# The built-in kinds that have no namespace, sorted. A custom kind's scope comes from its CRD.
clusterScoped:
  [APIService, CSIDriver, CSINode, CertificateSigningRequest, ClusterRole, ClusterRoleBinding, CustomResourceDefinition,
   DeviceClass, FlowSchema, IngressClass, MutatingAdmissionPolicy, MutatingAdmissionPolicyBinding,
   MutatingWebhookConfiguration, Namespace, Node, PersistentVolume, PriorityClass, PriorityLevelConfiguration,
   ResourceSlice, RuntimeClass, StorageClass, ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding,
   ValidatingWebhookConfiguration, VolumeAttachment, VolumeAttributesClass]

# The built-in kinds that make pods, with the path of the pod's template. The pods of one that `lasts` keep running.
workloads:
  CronJob: {template: [spec, jobTemplate, spec, template]}
  DaemonSet: {template: [spec, template], lasts: true}
  Deployment: {template: [spec, template], lasts: true}
  Job: {template: [spec, template]}
  Pod: {template: []}
  ReplicaSet: {template: [spec, template], lasts: true}
  StatefulSet: {template: [spec, template], lasts: true}
