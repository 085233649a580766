# What the rules know about aicr, Kubernetes and particular components.

otherApiVersions: [aicr.nvidia.com/v1alpha1, aicr.run/v1alpha3, aicr.run/v1beta1, aicr.run/v1beta2]

# Faults that hold whichever aicr the tree is for.
certainFaults:
  [encoding, engine-refused, limit-exceeded, missing-file, path-outside-tree, repeated-key, second-document,
   unreadable-file, yaml-syntax]

# Files of a component that are found by their names.
filesByName: [readiness.yaml, crds.yaml]

measurementTypes: [GPU, K8s, NetworkTopology, NodeTopology, OS, SystemD]

# Common readings of a snapshot. One marked `version` carries a patch number and a suffix on every real cluster.
kubernetesVersion: K8s.server.version
readings:
  K8s.server.version: version
  OS.release.ID: text
  OS.release.VERSION_ID: text
  OS.sysctl./proc/sys/kernel/osrelease: text

# The phase constraints that aicr's checks read. A check with none of its thresholds is skipped. A threshold is given with
# the only operator that the check honours, if there is just one. The NCCL checks are in harness/checks/nccl/data.
checkParameters:
  check-nvidia-smi:
    options: [Deployment.gpu-driver.version]
  gpu-operator-version:
    thresholds: {Deployment.gpu-operator.version: ""}
  inference-perf:
    thresholds: {inference-throughput: ">=", inference-ttft-p99: "<="}
    options: [inference-model, inference-concurrency-per-gpu, inference-routing-mode]

# Keys by which charts switch a feature on.
switchKeys: [enabled, enable, create, install]
# The keys of maps that hold only strings end like this, in lower case.
stringMapEndings: [labels, annotations, selector, env, data, parameters]

# Pins in values that need a comment, and the words by which a comment says when the pin can go.
explainedPins: [driver.version]
removalWords: [remove, removal, removed, drop, unpin, revert, revisit, until, once]

# A pod that names one of these cannot start without it.
prerequisiteKinds: [ConfigMap, Secret, ServiceAccount, PriorityClass, RuntimeClass, PersistentVolumeClaim]

# For an API group, or group/Kind, the components or charts that install its CRDs. The first that a recipe has is the owner.
# CRDs in the tree's own manifests, or in a component's crds.yaml, are found without this table, and a policy's
# `crdOwners` adds to it.
crdOwners:
  agentgateway.dev: [agentgateway-crds]
  cert-manager.io: [cert-manager]
  constraints.gatekeeper.sh: [gatekeeper]
  gateway.kgateway.dev: [kgateway-crds]
  grove.io: [grove]
  kueue.x-k8s.io: [kueue]
  mellanox.com: [network-operator, network-operator-ocp-olm]
  monitoring.coreos.com: [prometheus-operator-crds, kube-prometheus-stack]
  nfd.k8s-sigs.io: [nfd, node-feature-discovery, nfd-ocp-olm, gpu-operator]
  nfd.openshift.io: [nfd-ocp-olm]
  nodewright.nvidia.com: [nodewright-operator, nodewright]
  nvidia.com/ClusterPolicy: [gpu-operator, gpu-operator-ocp-olm]
  nvidia.com/NVIDIADriver: [gpu-operator, gpu-operator-ocp-olm]
  nvidia.com/DynamoGraphDeployment: [dynamo-crds, dynamo-platform]
  apps.nvidia.com: [k8s-nim-operator]
  resource.nvidia.com: [nvidia-dra-driver-gpu, dra-driver-nvidia-gpu]
  scheduling.run.ai: [kai-scheduler]
  skyhook.nvidia.com: [nodewright-operator, nodewright, skyhook-operator]
  slinky.slurm.net: [slinky-slurm-operator-crds, slurm-operator-crds]
  templates.gatekeeper.sh: [gatekeeper]
  trainer.kubeflow.org: [kubeflow-trainer]

# In any chart, switching on a key of this name (in lower case) makes such an object.
valuesThatMake:
  servicemonitor: {group: monitoring.coreos.com, kind: ServiceMonitor}
  podmonitor: {group: monitoring.coreos.com, kind: PodMonitor}
  prometheusrule: {group: monitoring.coreos.com, kind: PrometheusRule}

# What a chart makes by default, unless a path of its values is false.
chartsThatMake:
  k8s-ephemeral-storage-metrics:
    - {group: monitoring.coreos.com, kind: ServiceMonitor, unless: prometheus.enable}
  nvsentinel:
    - {group: monitoring.coreos.com, kind: PodMonitor, unless: podMonitor.enabled}
  slurm:
    - {group: slinky.slurm.net, kind: Controller}

# Orders that no CRD shows. Each holds where a recipe has both components. `when` is an expression over the `values` of
# the later one and the `fieldsOfManifests` of the earlier one, which are their keys at any depth.
runtimeEdges:
  - components: [nvsentinel, nvidia-dra-driver-gpu, kai-scheduler, dynamo-platform, kubeflow-trainer, k8s-nim-operator]
    after: gpu-operator
    which: brings the driver and runtime that it relies on
  - components: [gpu-operator]
    after: nodewright-customizations
    when: "'interrupt' in fieldsOfManifests"
    which: restarts the node or its services under the driver
  - components: [gpu-operator]
    after: skyhook-customizations
    when: "'interrupt' in fieldsOfManifests"
    which: restarts the node or its services under the driver
  - components: [gpu-operator]
    when: values.driver.rdma.enabled == true
    after: network-operator
    which: loads the RDMA modules that the driver builds against

# The kinds that each operator of OLM brings are in olm.yaml.
openShift:
  service: ocp
  standingOperatorGroups: {openshift-operators: global-operators}
  # Beside those of Kubernetes itself.
  builtInGroups: [security.openshift.io]
  clusterKinds:
    [APIService, CSIDriver, ClusterRole, ClusterRoleBinding, ConsolePlugin, CustomResourceDefinition, DeviceClass,
     IngressClass, KubeletConfig, MachineConfig, MachineConfigPool, MutatingWebhookConfiguration, Namespace, Node,
     OLMConfig, Operator, PersistentVolume, PriorityClass, RuntimeClass, SecurityContextConstraints, StorageClass,
     ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding, ValidatingWebhookConfiguration]
  # These checks of aicr look for the operator of a package in one fixed namespace.
  probedOperators:
    accelerator-metrics: {package: gpu-operator-certified, namespace: gpu-operator}
    gpu-operator-health: {package: gpu-operator-certified, namespace: gpu-operator}
