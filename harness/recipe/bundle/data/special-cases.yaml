# What aicr's bundler knows about particular components and services.

# A pod annotation that changes with another component's chart, so that an upgrade there restarts these pods.
versionAnnotations:
  - from: gpu-operator
    to: nvidia-dra-driver-gpu
    key: aicr.run/gpu-operator-chart-version
    paths: [controller.podAnnotations, kubeletPlugin.podAnnotations]

# The same on OpenShift, from the channel that the operator is subscribed to.
channelAnnotations:
  from: gpu-operator-ocp
  subscriber: gpu-operator-ocp-olm
  channel: subscription.channel
  to: nvidia-dra-driver-gpu-ocp
  key: aicr.run/gpu-operator-chart-version
  paths: [controller.podAnnotations, kubeletPlugin.podAnnotations]

# Lists of CIDR ranges that close to private networks when they are left empty.
sourceRanges:
  agentgateway:
    path: allowedSourceRanges
    serviceTypePath: serviceType
    default: [10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16]

# This service admits critical pods only in a namespace that has a quota for them.
criticalPodQuota:
  service: gke
  registryFlag: gkeCriticalPriority
  file: aicr/synthesized/gke-critical-pods-quota.yaml
  name: aicr-gke-critical-pods
  podsPerNode: 32
  priorityClasses: [system-node-critical, system-cluster-critical]

# These decide how GPUs are allocated, which is the recipe's choice: --dynamic may not move them.
guardedPaths:
  nvidia-dra-driver-gpu: [resources.gpus.enabled, gpuResourcesEnabledOverride, enabled]
  nvidia-dra-driver-gpu-ocp: [resources.gpus.enabled, gpuResourcesEnabledOverride, enabled]
  gpu-operator: [devicePlugin.enabled, enabled]
  gpu-operator-ocp: [devicePlugin.enabled, enabled]

# Releases that are not waited for, with the seconds that their hooks get.
slowReleases:
  kai-scheduler: 1200

# --set paths that only say whether a manifest is shipped.
manifestSwitches:
  dynamo-platform:
    a4xStorageClass.create: components/dynamo-platform/manifests/a4x-storage-class.yaml

# The default scrape class of a PromQL server, which keeps only the series that some component queries.
scrapeClass: aicr-promql-consumers

# The operator takes this label off a node to evict DRA's plugin before it restarts the driver.
eviction:
  operators: [gpu-operator, gpu-operator-ocp]
  environmentPath: driver.manager.env
  variable: NODE_LABEL_FOR_GPU_POD_EVICTION
  drivers: [nvidia-dra-driver-gpu, nvidia-dra-driver-gpu-ocp]
  selectorPath: kubeletPlugin.nodeSelector
  usualKey: nvidia.com/dra-kubelet-plugin
  labeler: dra-node-labeler
  labelerNeeds: [gpu-operator, nvidia-dra-driver-gpu]

# A drain spares these namespaces and those of the recipe's components.
drainScope:
  component: nvsentinel
  condition: nodeDrainer
  values: node-drainer
  namespaces: [nvsentinel, kube-system, gpu-operator, gmp-system, network-operator, skyhook]
  userNamespaces: [{name: "*", mode: DeleteAfterTimeout}]

# With storage.enabled, every set under each key of `containers` mounts the volumes in that container.
sharedStorage:
  slinky-slurm:
    manifest: components/slinky-slurm/manifests/shared-storage-pvcs.yaml
    order: [home, data]
    volumes:
      home: {name: shared-home, mountPath: /home}
      data: {name: shared-data, mountPath: /scratch/fsw}
    containers: {loginsets: login, nodesets: slurmd}

# What a field of the recipe's `configuration` keeps from flags. `fixes` also gives the value that each path must have.
configurations:
  - field: gke.tcpxoInterfaces
    owns: {kubeflow-trainer: [tcpxoInterfaces]}
  - field: slurm.accounting.mode
    owns:
      slinky-slurm: [accounting.enabled, enabled]
      mariadb-operator-crds: [enabled, install]
      mariadb-operator: [enabled, install]
      slurm-accounting-mariadb: [enabled, install]
  - {field: slurm.accounting.mode, is: disabled, fixes: {slinky-slurm: {accounting.enabled: false}}}
  - {field: slurm.accounting.mode, is: customer-managed, fixes: {slinky-slurm: {accounting.enabled: true}}}
  - field: slurm.accounting.mode
    is: aicr-provided
    fixes:
      slinky-slurm:
        accounting.enabled: true
        accounting.storageConfig.host: mariadb
        accounting.storageConfig.port: 3306
        accounting.storageConfig.database: slurm_acct_db
        accounting.storageConfig.username: slurm
        accounting.storageConfig.passwordKeyRef.name: mariadb-password
        accounting.storageConfig.passwordKeyRef.key: password
      slurm-accounting-mariadb:
        fullnameOverride: mariadb
        namespaceOverride: slurm
        mariadb.database: slurm_acct_db
        mariadb.username: slurm
        mariadb.cleanupPolicy: Skip
        mariadb.passwordSecretKeyRef.name: mariadb-password
        mariadb.passwordSecretKeyRef.key: password
        mariadb.passwordSecretKeyRef.generate: true
        mariadb.rootPasswordSecretKeyRef.name: mariadb-root-password
        mariadb.rootPasswordSecretKeyRef.key: root
        mariadb.rootPasswordSecretKeyRef.generate: true
        databases: []
        grants: []
        users: []

# The README.md of a bundle, from the harness or from aicr. Only beside one does checksums.txt list a bundle's files.
generatedReadmes:
  - "# Bundle for *"
  - "# *\nBundler Version: *"
  - "# * Bundle\n\nGenerated by AICR *"
