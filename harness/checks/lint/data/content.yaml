# What must agree within one recipe. To add a rule, add its settings and a row.
#
#   when          An expression (docs/reference.md) over the roles, the settings, the `terms` and `criteria`.
#   checks        The row applies only to a recipe that lists one of these, which is then `check`.
#   at            The settings to blame: the first that the tree writes, or else the check.
#   says, advice  Text with ${expressions}.
#   formerly      The code that an older waiver or baseline has for it.
#
# A setting is a `value` of the component in a role, a `field` of a manifest of some `kind`, or whether a string stands
# in the checkout's validators (`inValidators`). `later` gives its default from some chart version on.

# A component has a role if its own name or its chart's is listed. The role then holds its name.
roles:
  gpuOperator: [gpu-operator, gpu-operator-ocp]
  draDriver: [nvidia-dra-driver-gpu, nvidia-dra-driver-gpu-ocp, dra-driver-nvidia-gpu]
  networkOperator: [network-operator, network-operator-ocp]
  prometheus: [kube-prometheus-stack]
  metricsAdapter: [prometheus-adapter]
  gangScheduler: [kai-scheduler, runai-cluster]
  inferenceGateway: [agentgateway, kgateway]
  inferencePlatform: [dynamo-platform, k8s-nim-operator]
  trainer: [kubeflow-trainer]
  slurm: [slinky-slurm, slurm]
  awsOnly: [aws-efa, aws-efa-k8s-device-plugin, aws-ebs-csi-driver]
  gkeOnly: [gke-nccl-tcpxo]

# The defaults are those of gpu-operator v25.10.1 to v26.7.0, dra-driver-nvidia-gpu 0.4.1 and
# kube-prometheus-stack 84.4.0.
settings:
  driver: {of: gpuOperator, value: driver.enabled, default: true}
  toolkit: {of: gpuOperator, value: toolkit.enabled, default: true}
  devicePlugin: {of: gpuOperator, value: devicePlugin.enabled, default: true}
  driverFolder: {of: gpuOperator, value: hostPaths.driverInstallDir, default: /run/nvidia/driver}
  toolkitFolder: {of: gpuOperator, value: toolkit.installDir, default: /usr/local/nvidia}
  kernelModules: {of: gpuOperator, value: driver.kernelModuleType, default: auto}
  gds: {of: gpuOperator, value: gds.enabled, default: false}
  rdma: {of: gpuOperator, value: driver.rdma.enabled, default: false}
  hostMofed: {of: gpuOperator, value: driver.rdma.useHostMofed, default: false}
  exporter: {of: gpuOperator, value: dcgmExporter.enabled, default: true}
  exporterMetrics: {of: gpuOperator, value: dcgmExporter.config.data}
  exporterMonitor:
    {of: gpuOperator, value: dcgmExporter.serviceMonitor.enabled, default: false, later: {since: "26.7", default: true}}
  exporterMonitorRelease: {of: gpuOperator, value: dcgmExporter.serviceMonitor.additionalLabels.release}
  draRoot: {of: draDriver, value: nvidiaDriverRoot, default: /}
  draGpus: {of: draDriver, value: resources.gpus.enabled}
  computeDomains: {of: draDriver, value: resources.computeDomains.enabled, default: true}
  computeDomainsWritten: {of: draDriver, value: resources.computeDomains.enabled}
  ofedContainer: {kind: NicClusterPolicy, field: spec.ofedDriver}
  ofedInValues: {of: networkOperator, value: ofedDriver.deploy}  # Charts that make the NicClusterPolicy themselves.
  prometheusServer: {of: prometheus, value: prometheus.enabled, default: true}
  scrapeConfigs: {of: prometheus, value: prometheus.prometheusSpec.additionalScrapeConfigs}
  moreMonitors: {of: prometheus, value: prometheus.additionalServiceMonitors}
  monitorSelector: {of: prometheus, value: prometheus.prometheusSpec.serviceMonitorSelector}
  ownMonitorsOnly:
    {of: prometheus, value: prometheus.prometheusSpec.serviceMonitorSelectorNilUsesHelmValues, default: true}
  monitorManifest: {kind: ServiceMonitor, field: metadata.name}
  validatorKnowsDomains: {inValidators: compute-domain.nvidia.com}
  # Whether aicr's checks find such a component, which on OpenShift has another name.
  probedPrometheus: {probed: kube-prometheus-stack}
  probedAdapter: {probed: prometheus-adapter}
  probedDraDriver: {probed: nvidia-dra-driver-gpu}
  probedScheduler: {probed: kai-scheduler}
  probedGateway: {probed: agentgateway}

terms:
  onOpenShift: criteria.service == 'ocp'
  clearThePhase: >-
    'clear the phase with `checks: []` in a parent of the OpenShift overlay, and list the rest again' if onOpenShift
  oldCode: "'check-cannot-pass' if onOpenShift"

rules:
  gpu-stack-contradiction:
    - name: driver without toolkit
      when: driver == true and toolkit == false
      at: [toolkit]
      says: the GPU operator installs the driver with the toolkit off, so no container can reach that driver
      advice: set toolkit.enabled to true; it may be off only where the node image brings both driver and toolkit
    - name: two MOFEDs
      when: driver == true and rdma == true and hostMofed == true and (ofedContainer or ofedInValues == true)
      at: [hostMofed]
      says: the GPU driver is built against a MOFED of the host, but the network operator runs MOFED in a container
      advice: &noHostMofed set driver.rdma.useHostMofed to false
    - name: two MOFEDs
      severity: warning
      when: hostMofed == true and ofedContainer
      at: [hostMofed]
      says: the network operator runs MOFED in a container, so useHostMofed will break a driver with RDMA turned on
      advice: *noHostMofed
    - name: no MOFED
      severity: warning
      when: driver == true and rdma == true and hostMofed == false and not networkOperator
      at: [rdma]
      says: the GPU driver expects a MOFED container for RDMA, and the recipe has no network operator to run one
      advice: add the network operator, or set driver.rdma.useHostMofed where the node image has MOFED
    - name: DRA's driver root
      when: driver == true and draRoot and not cleanPath(driverFolder) in ['/', cleanPath(draRoot)]
      at: [draRoot, driverFolder]
      says: the GPU operator installs the driver in ${driverFolder}, but the DRA driver looks for it in ${draRoot}
      advice: give nvidiaDriverRoot and hostPaths.driverInstallDir the same folder
    - name: DRA without a driver
      when: driver == false and cleanPath(draRoot) == '/run/nvidia/driver'
      at: [driver]
      says: the GPU operator installs no driver, but the DRA driver looks for it in the operator's folder ${draRoot}
      advice: set nvidiaDriverRoot to the root of the node's own driver, which is usually /
    - name: driver folder
      when: cleanPath(driverFolder) == '/'
      at: [driverFolder]
      says: hostPaths.driverInstallDir is /, and the runtime refuses to mount it over the validator's root
      advice: delete this line; the operator finds a driver on the host by itself
    - name: toolkit folder
      when: toolkit == true and cleanPath(toolkitFolder) == '/'
      at: [toolkitFolder]
      says: toolkit.installDir is /, and the runtime refuses to mount it over the toolkit's root
      advice: name a folder of its own, such as /usr/local/nvidia
    - name: GDS with proprietary modules
      when: driver == true and gds == true and kernelModules == 'proprietary'
      at: [kernelModules]
      says: GPUDirect Storage is on, and it works only with the open kernel modules
      advice: set driver.kernelModuleType to open or auto
    - name: two allocators
      severity: warning
      when: devicePlugin == true and draGpus == true
      at: [draGpus]
      says: the device plugin and the DRA driver both hand out whole GPUs, so one GPU can be given to two pods
      advice: choose one of devicePlugin.enabled and resources.gpus.enabled

  check-needs-unmet:
    - name: DCGM exporter
      checks: [accelerator-metrics, ai-service-metrics, pod-autoscaling]
      when: exporter == false
      at: [exporter]
      says: the DCGM exporter is off, so the check '${check}' finds no GPU metrics
      advice: set dcgmExporter.enabled to true
    - name: DCGM metrics
      checks: [accelerator-metrics]
      when: >-
        exporter == true and exporterMetrics and count(unique([word for word in wordsOutsideComments(exporterMetrics)
        if word in ['DCGM_FI_DEV_GPU_UTIL', 'DCGM_FI_DEV_FB_USED', 'DCGM_FI_DEV_GPU_TEMP', 'DCGM_FI_DEV_POWER_USAGE']])) != 4
      at: [exporterMetrics]
      says: the DCGM exporter's list of metrics lacks one that the check '${check}' reads
      advice: list DCGM_FI_DEV_GPU_UTIL, DCGM_FI_DEV_FB_USED, DCGM_FI_DEV_GPU_TEMP and DCGM_FI_DEV_POWER_USAGE
    - name: DCGM scraping
      checks: &ofPrometheus [ai-service-metrics, pod-autoscaling]
      when: exporter == true and exporterMonitor == false and not (scrapeConfigs or moreMonitors or monitorManifest)
      at: [exporterMonitor]
      says: nothing scrapes the DCGM exporter, so the check '${check}' finds no GPU metrics in Prometheus
      advice: set dcgmExporter.serviceMonitor.enabled to true
    - name: monitor selector
      checks: *ofPrometheus
      when: >-
        exporterMonitor == true and ownMonitorsOnly == true
        and not (exporterMonitorRelease or monitorSelector or scrapeConfigs)
      at: [ownMonitorsOnly]
      says: Prometheus takes only its own release's ServiceMonitors, so the check '${check}' finds no GPU metrics
      advice: set prometheus.prometheusSpec.serviceMonitorSelectorNilUsesHelmValues to false
    - name: Prometheus server
      checks: *ofPrometheus
      when: prometheusServer == false
      at: [prometheusServer]
      says: the Prometheus server is off, and the check '${check}' reads from it
      advice: set prometheus.enabled to true
    - name: Prometheus
      checks: [ai-service-metrics]
      when: not (probedPrometheus if onOpenShift else prometheus)
      says: the check '${check}' always fails, since the recipe does not deploy Prometheus
      advice: ${clearThePhase or 'add kube-prometheus-stack to the recipe'}
      formerly: ${oldCode}
    - name: metrics adapter
      checks: *ofPrometheus
      when: not (probedAdapter if onOpenShift else metricsAdapter)
      says: the check '${check}' always fails, since nothing in the recipe serves the custom metrics API
      advice: ${clearThePhase or 'add prometheus-adapter to the recipe'}
      formerly: ${oldCode}
    - name: DRA resources
      checks: [dra-support]
      when: draGpus == false and computeDomains == false
      at: [draGpus]
      says: the DRA driver offers neither GPUs nor compute domains, so the check '${check}' finds no resources
      advice: set resources.gpus.enabled or resources.computeDomains.enabled to true
    - name: DRA GPUs
      checks: [dra-support, secure-accelerator-access]
      when: draGpus == false and computeDomains == true and validatorKnowsDomains == false
      at: [draGpus]
      says: the DRA driver offers no GPUs, and this checkout's check '${check}' claims one
      advice: set resources.gpus.enabled and gpuResourcesEnabledOverride to true
    - name: DRA GPUs untested
      severity: warning
      checks: [dra-support]
      when: draGpus == false and kindOf(computeDomainsWritten) == 'absent' and validatorKnowsDomains != false
      at: [draGpus]
      says: the DRA driver offers no GPUs, so the check '${check}' allocates none
      advice: >-
        turn resources.gpus.enabled on, or write resources.computeDomains.enabled as true if only those are meant
    - name: allocator
      checks: [dra-support, secure-accelerator-access]
      # The other services may bring a device plugin of their own.
      when: devicePlugin == false and draGpus == false and not criteria.service in ['aks', 'gke', 'oke']
      at: [draGpus]
      says: the device plugin and the DRA driver's GPUs are both off, so the check '${check}' can get no GPU
      advice: set devicePlugin.enabled or resources.gpus.enabled to true
    - name: DRA driver
      severity: warning
      checks: [dra-support]
      when: not (probedDraDriver if onOpenShift else draDriver)
      says: the check '${check}' is always skipped, since the recipe does not deploy the DRA driver
      advice: ${clearThePhase or 'add nvidia-dra-driver-gpu to the recipe'}
      formerly: ${oldCode}
    - name: gang scheduler
      severity: warning
      checks: [gang-scheduling]
      when: not (probedScheduler if onOpenShift else gangScheduler)
      says: the check '${check}' is always skipped, since the recipe does not deploy KAI
      advice: ${clearThePhase or 'add kai-scheduler to the recipe'}
      formerly: ${oldCode}
    - name: inference gateway
      severity: warning
      checks: [inference-gateway]
      when: not (probedGateway if onOpenShift else inferenceGateway)
      says: the check '${check}' is always skipped, since the recipe does not deploy a gateway
      advice: ${clearThePhase or 'add agentgateway to the recipe'}
      formerly: ${oldCode}
    - name: Slurm
      severity: warning
      checks: [slinky-slurm-health, slinky-slurm-imex-channel]
      when: not slurm
      says: the check '${check}' is always skipped, since the recipe does not deploy Slurm
      advice: add slinky-slurm to the recipe

  criteria-contradicted:
    - name: inference platform
      when: inferencePlatform and criteria.intent == 'training'
      at: [inferencePlatform]
      says: "'${inferencePlatform}' is an inference platform, but the recipe's intent is training"
      advice: move it to an overlay whose intent is inference
    - name: inference gateway
      when: inferenceGateway and criteria.intent == 'training'
      at: [inferenceGateway]
      says: "'${inferenceGateway}' is an inference gateway, but the recipe's intent is training"
      advice: move it to an overlay whose intent is inference
    - name: training platform
      when: trainer and criteria.intent == 'inference'
      at: [trainer]
      says: "'${trainer}' is a training platform, but the recipe's intent is inference"
      advice: move it to an overlay whose intent is training
    - name: AWS
      when: awsOnly and criteria.service in ['aks', 'gke', 'lke', 'oke']
      at: [awsOnly]
      says: "'${awsOnly}' works only on AWS, but the recipe is for another cloud"
      advice: move it to an overlay whose service is eks
    - name: GKE
      when: gkeOnly and criteria.service and criteria.service != 'gke'
      at: [gkeOnly]
      says: "'${gkeOnly}' works only on GKE, but the recipe is for another service"
      advice: move it to an overlay whose service is gke
