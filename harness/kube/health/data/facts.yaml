# What the evaluator of health checks knows of Kubernetes, of Chainsaw and of AICR's deployment validator.

# Running programs or the provider make objects of these kinds, so that no render shows them all.
madeAtRunTime:
  [APIService, CSINode, CSIStorageCapacity, CertificateRequest, ClusterServiceVersion, ControllerRevision, EndpointSlice,
   Endpoints, Event, InstallPlan, Lease, Node, NodeFeature, PersistentVolume, PersistentVolumeClaim, ReplicaSet,
   ResourceClaim, ResourceSlice, Secret, StorageClass, VolumeAttachment]
# The cluster has these before any recipe is installed.
providedNamespaces: [default, kube-node-lease, kube-public, kube-system]
providedGroups: ["*.openshift.io", "*.gke.io", "*.k8s.aws", operators.coreos.com]
# A custom resource of one of these kinds brings CRDs that no chart shows.
crdInstallers: [Subscription]
# Pods do not start without what these make, so that nobody need assert them.
noticedThroughPods: [Certificate, ClusterIssuer, Issuer]
# Running programs rewrite these fields.
rewritten:
  ConfigMap: [data]
  Secret: [data]
  Node: [metadata, spec, status]

# Fields that a real object may have and a simulated one lacks.
unsimulatedStatus:
  [containerID, hostIP, imageID, lastProbeTime, lastTransitionTime, lastUpdateTime, message, podIP, podIPs, qosClass,
   reason, startTime, startedAt, storedVersions, acceptedNames, completionTime]
unsimulatedLabels:
  [app.kubernetes.io/managed-by, apps.kubernetes.io/pod-index, controller-revision-hash, job-name,
   batch.kubernetes.io/job-name, kubernetes.io/metadata.name, pod-template-generation, pod-template-hash,
   statefulset.kubernetes.io/pod-name]

# The status of a healthy object that makes no pods.
healthyStatus:
  CustomResourceDefinition:
    conditions: [{type: NamesAccepted, status: "True"}, {type: Established, status: "True"}]
  APIService:
    conditions: [{type: Available, status: "True"}]
  Namespace: {phase: Active}

podPhases: [Pending, Running, Succeeded, Failed, Unknown]
# States that pods pass through in any healthy cluster. No expression about pods may err on one.
ordinaryPods:
  a pod that waits for a node, and so has no container statuses:
    phase: Pending
    conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]
  a running pod with no init containers:
    phase: Running
    conditions: &ready
      - {type: PodScheduled, status: "True"}
      - {type: Initialized, status: "True"}
      - {type: ContainersReady, status: "True"}
      - {type: Ready, status: "True"}
    containerStatuses: [{name: main, ready: true, started: true, restartCount: 0, state: {running: {}}, lastState: {}}]
  a pod whose container is being created:
    phase: Pending
    conditions: [{type: PodScheduled, status: "True"}, {type: Ready, status: "False"}]
    containerStatuses:
      - {name: main, ready: false, started: false, restartCount: 0, lastState: {},
         state: {waiting: {reason: ContainerCreating}}}
readyConditions: *ready
unreadyConditions:
  - {type: PodScheduled, status: "True"}
  - {type: Initialized, status: "True"}
  - {type: ContainersReady, status: "False"}
  - {type: Ready, status: "False"}

# What the validator asks of each kind in a component's `expectedResources`. It refuses any other.
expectedResources:
  Deployment: {apiVersion: apps/v1, "((status.availableReplicas || `0`) >= spec.replicas)": true}
  StatefulSet: {apiVersion: apps/v1, "((status.readyReplicas || `0`) >= spec.replicas)": true}
  DaemonSet: {apiVersion: apps/v1, "(status.numberReady >= status.desiredNumberScheduled)": true}
  Service: {apiVersion: v1}
  ConfigMap: {apiVersion: v1}
  Secret: {apiVersion: v1}

# Chainsaw v0.2.15 has these, and the harness does not. AICR's validator refuses the operations, which only a readiness
# gate may use. Chainsaw's `sum` is not the specification's.
otherOperations:
  [apply, command, create, delete, describe, events, get, patch, podLogs, proxy, script, sleep, update, wait]
otherFunctions:
  [add, as_string, at, base64_decode, base64_encode, compare, divide, env, equal_fold, find_first, find_last, from_items,
   group_by, items, json_parse, label_match, lookup, modulo, multiply, object_from_lists, pad_left, pad_right, parse_json,
   parse_yaml, path_canonicalize, pattern_match, random, regex_replace_all, regex_replace_all_literal, replace,
   replace_all, round, semver_compare, subtract, sum, "time_*", to_boolean, trim, trim_left, trim_prefix, trim_right,
   truncate, wildcard, x509_decode, "x_*", zip]
