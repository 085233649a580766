# A function reports its first rule whose `when` holds, and nothing if its `unless` does.
#   each    A list. The rule is tried for each `item` of it.
#   says    The message after the component's name.
#   at      The values to blame. If the tree writes none of them, it is the registry's item.
#   code    validation-failed if left out.
#   blocks  An error whatever severity the registry gives. A function's `blocks` holds for its rules that have none.
# A row that has only `unless` skips the rules below it. A function can have `terms` of its own, and plain `data`.
#
# Expressions are as in docs/reference.md, over these variables:
#   self, shipped  The component, and all those in the bundle by name. Each has its final `values`, `ref` and `registry`.
#   declared       The names of the recipe's components, shipped or not.
#   recipe, flags  The recipe, and the arguments of each bundle flag.
# They can also call:
#   isDynamic(component, paths)  --dynamic names one of the paths, or one above or below.
#   fits(items, pattern)         Some item matches the whole pattern. `breaks` says that some text does not.
#   coalesced(value, default)    What Helm makes of a value and the chart's default: maps merge, and null deletes.
#   isWhole(number, [low, high]), isText(a), isBlank(a), isDuration(text), isObjectName(text), isPatternList(text)
#   rendersSubchart(values, key), valueAt(values, path), minorOf(tag), squeezed(text), show(a)

# Rules that several functions have.
shared:
  - &guard
    when: isDynamic(self, item)
    says: cannot be checked while ${item} is left to install time; use --set in place of --dynamic
    code: guarded-path
    blocks: false
  - &operator-guard
    <<: *guard
    when: isDynamic(operator, item)
  - &boolean-dry-run
    when: not kindOf(dryRun) in ['absent', 'boolean']
    at: [dryRun]
    says: has the global.dryRun ${show(dryRun)}; write true or false
  - &served-dcgm
    when: operator.values.dcgm.enabled != true or operator.ref.namespace != dcgmNamespace
    at: [operator.values.dcgm.enabled]
    says: >-
      runs a DCGM diagnostic against nvidia-dcgm in the namespace ${dcgmNamespace}, which nothing serves; ship the GPU
      operator there with dcgm.enabled true
  - &known-storage-state
    when: breaks(storageState, '|present|multiple|absent|unknown')
    at: [storageState]
    says: cannot judge the defaultStorageClassState ${show(storageState)}; resolve the recipe again
  - &default-storage-class
    when: storageState in ['absent', 'unknown'] and not namesStorageClass
    says: claims a volume of the default class, and the snapshot shows none; give --storage-class
    code: flag-missing
  - &one-default-storage-class
    when: storageState != 'present' and not namesStorageClass
    says: claims a volume of the default class, and no snapshot shows that there is just one; give --storage-class
    code: storage-class-unset
    blocks: false

terms:
  values: self.values
  operator: shipped['gpu-operator'] or shipped['gpu-operator-ocp']
  # aicr looks only at the first operator that the recipe declares.
  noOperator: not operator or ('gpu-operator' in declared and not shipped['gpu-operator'])
  dra: shipped['nvidia-dra-driver-gpu'] or shipped['nvidia-dra-driver-gpu-ocp']
  draRoot: cleanPath(dra.values.nvidiaDriverRoot)
  writtenInstallDir: values.hostPaths.driverInstallDir
  installDir: cleanPath('/run/nvidia/driver' if isBlank(writtenInstallDir) else writtenInstallDir)
  # These packages neither drain a node nor follow the accelerated selector.
  interruptsNothing: >-
    self.ref.manifestFiles and not [file for file in self.ref.manifestFiles if not file in
    ['components/nodewright-customizations/manifests/toolkit-hardening-aks.yaml',
    'components/nodewright-customizations/manifests/toolkit-hardening-oke.yaml']]
  gateKey: "'([-A-Za-z0-9_.]{0,52}[A-Za-z0-9]([=:].*)?)?'"
  taintPaths: self.registry.nodeScheduling.accelerated.taintStrPaths
  taints: "[valueAt(values, path) for path in taintPaths]"
  database: values.accounting.storageConfig
  someText: >-
    '(?s).*\S.*'
  anyPort: >-
    '[1-9]\d{0,3}|[1-5]\d{4}|6[0-4]\d{3}|65[0-4]\d\d|655[0-2]\d|6553[0-5]'

  # Of NVSentinel.
  collectorOff: values.global.metadataCollector.enabled == false
  labelUnread: collectorOff and values.global.syslogHealthMonitor.enabled == false
  operatorClass: "'nvidia' if isBlank(operator.values.operator.runtimeClass) else operator.values.operator.runtimeClass"
  writtenClass: values['metadata-collector'].runtimeClassName
  collectorClass: "'nvidia' if kindOf(writtenClass) == 'absent' else writtenClass"
  classIsText: kindOf(collectorClass) == 'string'
  classesAgree: collectorClass in ['', operatorClass]
  classIsDynamic: >-
    isDynamic(self, 'metadata-collector.runtimeClassName')
    or (writtenClass != '' and isDynamic(operator, 'operator.runtimeClass'))
  noEndpoint: isBlank(values.global.tracing.endpoint) or kindOf(values.global.tracing.endpoint) != 'string'
  podGroups: values.preflight.gangDiscovery.podGroupGVR
  gangsOfKai: >-
    values.global.preflight.enabled and podGroups.group == 'scheduling.run.ai'
    and (values.preflight.gangCoordination.enabled or kindOf(values.preflight.gangCoordination.enabled) == 'absent')
  dryRun: values.global.dryRun
  quarantines: rendersSubchart(values, 'faultQuarantine')
  drains: rendersSubchart(values, 'nodeDrainer')
  remediates: rendersSubchart(values, 'faultRemediation')
  drainer: values['node-drainer']
  quarantine: values['fault-quarantine']
  operatorInstallsDriver: operator.values.driver.enabled != false
  operatorDriverRoot: cleanPath(operator.values.hostPaths.driverInstallDir or '/run/nvidia/driver')
  gkeDriverRoot: "'/home/kubernetes/bin/nvidia'"
  storageState: recipe.metadata.defaultStorageClassState
  slurm: shipped['slinky-slurm']
  chainsRdmaCni: fits(values.rdmaCni.enabled, 'true')

  # Of NVSentinel's lifecycle manager. What its chart gives the built-in test matters only in being there.
  hasLifecycle: rendersSubchart(values, 'lifecycleManager')
  lifecycle: values['lifecycle-manager']
  validatesNodes: coalesced(lifecycle.controllers.validationRequest.enabled, true)
  nodeTests: >-
    coalesced(lifecycle.config.tests,
    {'dcgm-diag-test': {image: 'of the chart', command: ['of the chart'], provider: 'k8s-job-provider'}})
  keepsDcgmCommand: not lifecycle.config.tests['dcgm-diag-test'].command
  dcgmNamespace: "'gpu-operator'"

# These run for the component whatever the registry says. One with a `switch` needs that rule switch.
always:
  nfd:
    switch: nfd-nic-label
    terms:
      sources: values.worker.config.sources
      withheld: values.worker.config.core.noPublishFeatures
      labelsNics: >-
        [rule for rule in sources.custom
        if 'pci-15b3.present' in rule.labels or 'feature.node.kubernetes.io/pci-15b3.present' in rule.labels]
      leavesNicsBare: >-
        shipped['network-operator'] and not labelsNics
        and [pattern for pattern in withheld if fits(pattern, '[^*]*\*?') and matches('pci.device', [pattern])]
      mayLabelOtherwise: >-
        values.worker.extraArgs or sources.pci or [rule for rule in sources.custom if isText(rule.labelsTemplate)]
        or isDynamic(self, ['worker.extraArgs', 'worker.config.core.noPublishFeatures', 'worker.config.sources.pci',
        'worker.config.sources.custom'])
    rules:
      - when: leavesNicsBare and not mayLabelOtherwise
        at: [withheld]
        says: >-
          withholds pci.device, so network-operator finds no NIC node; publish it, or label pci-15b3.present in
          worker.config.sources.custom
        blocks: true
      - when: leavesNicsBare
        at: [withheld]
        says: withholds pci.device; see that its other settings label NIC nodes pci-15b3.present for network-operator
      - when: labelsNics and not shipped['network-operator']
        at: [sources.custom]
        says: >-
          labels NIC nodes pci-15b3.present, where the GPU operator may wait for a driver that only network-operator
          brings; ship that too, or drop the rule
  slinky-slurm:
    rules:
      - when: >-
          recipe.configuration.slurm.accounting.mode in ['customer-managed', 'aicr-provided']
          and not (fits(database.host, someText) and fits(database.database, someText)
          and fits(database.username, someText) and fits(database.passwordKeyRef.name, someText)
          and fits(database.passwordKeyRef.key, someText)
          and kindOf(database.port) == 'number' and fits(database.port, anyPort))
        says: >-
          keeps accounts but names no whole database; --set host, port, database, username, passwordKeyRef.name and
          passwordKeyRef.key under accounting.storageConfig
        code: flag-missing
        blocks: true

functions:
  CheckWorkloadSelectorMissing:
    unless: interruptsNothing
    rules:
      - when: isBlank(flags['workload-selector'])
        says: is bundled without --workload-selector
        code: flag-missing

  CheckAcceleratedSelectorMissing:
    unless: interruptsNothing
    rules:
      - when: isBlank(flags['accelerated-node-selector'])
        says: is bundled without --accelerated-node-selector
        code: flag-missing

  CheckHostMofedWithoutNetworkOperator:
    unless: "'gpuoperator:driver.rdma.useHostMofed=false' in flags.set"
    rules:
      - when: "'networkoperator:enabled=false' in flags.set"
        says: is bundled without --set gpuoperator:driver.rdma.useHostMofed=false
        code: flag-missing

  CheckNetworkOperatorEnabled:
    rules:
      - when: not shipped['network-operator']
        says: is bundled without network-operator; enable that too, or leave both out

  CheckWildcardAcceleratedToleration:
    unless: interruptsNothing
    rules:
      - when: isBlank(flags['accelerated-node-toleration']) or fits(flags['accelerated-node-toleration'], '\*|[=:].*')
        says: would tolerate every taint; give --accelerated-node-toleration, each with a key
        code: flag-missing

  CheckNodewrightRuntimeRequiredTaintKey:
    rules:
      - when: breaks(flags['workload-gate'], gateKey)
        at: ["flags['workload-gate']"]
        says: >-
          cannot put the key of ${show(flags['workload-gate'])} into an annotation; give --workload-gate a key of up to
          53 characters without a '/'
        code: flag-missing
      - when: breaks(taints, gateKey)
        says: >-
          cannot put the key of the taint ${show(taints)} into an annotation; use one of up to 53 characters without
          a '/'
      - when: isDynamic(self, taintPaths)
        says: has a dynamic taint, whose key cannot be checked; give it with --workload-gate
        code: guarded-path

  CheckGB300HostKernelGranule:
    rules:
      - when: not fits(values.tuningEnabled, 'false')
        says: sizes hugepages for an ARM64 kernel with 64k pages; see that the nodes run one
        code: host-assumption

  CheckNPDNotDuplicatingProviderNPD:
    rules:
      - when: not recipe.criteria.service in ['eks', 'kind', 'rke2']
        at: [recipe.criteria.service]
        says: >-
          may compete with a detector of the service ${show(recipe.criteria.service)}; leave it out, except on eks, kind
          and rke2
        blocks: true
      - when: recipe.criteria.os == 'talos'
        says: would be refused by Talos's pod security; leave it out there
        blocks: true

  CheckDriverOwnershipCoherence:
    rules:
      - when: >-
          isDynamic(self, ['driver.enabled', 'toolkit.enabled', 'hostPaths.driverInstallDir'])
          or isDynamic(dra, 'nvidiaDriverRoot')
        says: cannot leave it to install time who owns the driver, or where it lies; use --set in place of --dynamic
        code: guarded-path
      - when: breaks(recipe.metadata.gpuDriverState, '|preinstalled|absent')
        at: [recipe.metadata.gpuDriverState]
        says: cannot judge the gpuDriverState ${show(recipe.metadata.gpuDriverState)}; write preinstalled or absent
      - when: >-
          not (kindOf(values.driver) in ['absent', 'map'] and kindOf(values.driver.enabled) in ['absent', 'boolean'])
        at: [values.driver]
        says: has the driver ${show(values.driver)}; make it a map whose `enabled` is true or false
      - when: >-
          not (kindOf(values.toolkit) in ['absent', 'map'] and kindOf(values.toolkit.enabled) in ['absent', 'boolean'])
        at: [values.toolkit]
        says: has the toolkit ${show(values.toolkit)}; make it a map whose `enabled` is true or false
      - when: >-
          recipe.metadata.gpuDriverState == 'absent' and false in [values.driver.enabled, values.toolkit.enabled]
          and not fits(shipped['gcp-driver-installer'].values.installer.enabled, 'true')
        says: expects a driver on the nodes, but the snapshot saw none; install one, or enable driver and toolkit
      - when: >-
          not (kindOf(values.hostPaths) in ['absent', 'map'] and kindOf(writtenInstallDir) in ['absent', 'string']
          and fits(installDir, '/.+'))
        at: [values.hostPaths]
        says: has the hostPaths ${show(values.hostPaths)}; make driverInstallDir an absolute path other than /
      - when: kindOf(draRoot) != 'absent' and not fits(dra.values.nvidiaDriverRoot, '/.*')
        at: [draRoot]
        says: >-
          goes with a DRA driver whose nvidiaDriverRoot is ${show(dra.values.nvidiaDriverRoot)}; make that an absolute
          path
      - when: dra and values.driver.enabled != false and draRoot != installDir
        at: [installDir, draRoot]
        says: >-
          installs the driver into ${show(installDir)}, but DRA's nvidiaDriverRoot is ${show(draRoot)}; make them agree
      - when: values.driver.enabled == false and draRoot == '/run/nvidia/driver'
        at: [draRoot]
        says: >-
          installs no driver, so DRA finds none in its nvidiaDriverRoot ${show(draRoot)}; name the root of the node's
          own driver

  CheckGKETCPXOInterfacesCoherence:
    unless: not fits(self.ref.manifestFiles, '(.*/)?torch-distributed-tcpxo-cluster-training-runtime\.yaml')
    rules:
      - when: isBlank(recipe.configuration.gke.tcpxoInterfaces)
        says: ships the TCPXO runtime, but the recipe records no interfaces; resolve it with --gke-tcpxo-interfaces
        code: flag-missing
        blocks: true
      - when: values.tcpxoInterfaces != recipe.configuration.gke.tcpxoInterfaces
        at: [values.tcpxoInterfaces]
        says: >-
          has the tcpxoInterfaces ${show(values.tcpxoInterfaces)}, which the recipe's configuration does not record;
          resolve the recipe again
        blocks: true

  CheckNVSentinelDriverLabelDetectable:
    # Those profiles of GKE ship an installer whose pods the labeler sees.
    unless: >-
      noOperator or operator.values.driver.enabled != false
      or (values.labeler.assumeDriverInstalled and not isDynamic(self, 'labeler.assumeDriverInstalled'))
      or (recipe.criteria.service == 'gke' and recipe.criteria.os == 'cos'
      and recipe.metadata.selectedProfile.name == 'gpuStack'
      and recipe.metadata.selectedProfile.value in ['bundle-installer', 'dra'])
    rules:
      - when: >-
          labelUnread and isDynamic(self, ['global.metadataCollector.enabled', 'global.syslogHealthMonitor.enabled'])
        says: could be made to wait for a driver label that never comes; --set labeler.assumeDriverInstalled to true
        code: guarded-path
      - when: not labelUnread and isDynamic(self, 'labeler.assumeDriverInstalled')
        says: needs labeler.assumeDriverInstalled here, so that cannot be dynamic; --set it to true
        code: guarded-path
      - when: not labelUnread
        says: would wait for a driver pod, and the operator runs none; set labeler.assumeDriverInstalled to true

  CheckNVSentinelRuntimeClassCoherence:
    unless: noOperator or not kindOf(operator.values.operator.runtimeClass) in ['absent', 'string']
    rules:
      - when: >-
          collectorOff and isDynamic(self, 'global.metadataCollector.enabled') and (not classesAgree or classIsDynamic)
        says: could be given a metadata collector with an unchecked runtime class; use --set in place of --dynamic
        code: guarded-path
      - when: not collectorOff and classIsText and classIsDynamic
        says: must share the operator's runtime class, so neither can be dynamic; use --set
        code: guarded-path
      - when: not collectorOff and classIsText and not classesAgree
        at: [collectorClass, operatorClass]
        says: >-
          has the metadata-collector.runtimeClassName ${show(collectorClass)}, but the operator's runtimeClass is
          ${show(operatorClass)}; make them agree

  CheckNVSentinelTracingEndpointRequired:
    rules:
      - when: >-
          (isDynamic(self, 'global.tracing.enabled') and (noEndpoint or isDynamic(self, 'global.tracing.endpoint')))
          or (isDynamic(self, 'global.tracing.endpoint') and values.global.tracing.enabled)
        says: could be left tracing to no endpoint; give global.tracing.endpoint with --set
        code: guarded-path
      - when: values.global.tracing.enabled and noEndpoint
        says: traces to no endpoint; --set global.tracing.endpoint to HOST:PORT
        code: flag-missing
        blocks: true

  CheckNVSentinelNicHealthMonitorRequiresMetadataCollector:
    unless: >-
      isPatternList(values['nic-health-monitor'].nicInclusionRegexOverride)
      and not isDynamic(self, 'nic-health-monitor.nicInclusionRegexOverride')
    rules:
      - when: >-
          isDynamic(self, ['global.nicHealthMonitor.enabled', 'global.metadataCollector.enabled',
          'nic-health-monitor.nicInclusionRegexOverride'])
          and (rendersSubchart(values, 'nicHealthMonitor') or isDynamic(self, 'global.nicHealthMonitor.enabled'))
          and (collectorOff or isDynamic(self, 'global.metadataCollector.enabled'))
        says: could be left with a NIC monitor that knows no NICs; use --set in place of --dynamic
        code: guarded-path
      - when: rendersSubchart(values, 'nicHealthMonitor') and collectorOff
        says: >-
          has a NIC monitor that knows no NICs; enable global.metadataCollector, or give patterns in
          nic-health-monitor.nicInclusionRegexOverride
        blocks: true

  CheckNVSentinelPreflightGangSchedulerRequired:
    rules:
      - when: gangsOfKai and not (podGroups.version == 'v2alpha2' and podGroups.resource == 'podgroups')
        at: [podGroups]
        says: >-
          has the podGroupGVR ${show(podGroups)}, which KAI does not serve; give the version v2alpha2 and the resource
          podgroups
        blocks: true
      - when: >-
          isDynamic(self, 'global.preflight.enabled')
          or (values.global.preflight.enabled
          and isDynamic(self, ['preflight.gangCoordination.enabled', 'preflight.gangDiscovery.podGroupGVR']))
          or (gangsOfKai
          and (isDynamic(shipped['kai-scheduler'], 'enabled') or isDynamic(shipped['runai-cluster'], 'enabled')))
        says: cannot leave it to install time whether preflight finds KAI's PodGroups; use --set in place of --dynamic
        code: guarded-path
      - when: gangsOfKai and not shipped['kai-scheduler'] and not shipped['runai-cluster']
        says: has a preflight that needs KAI's PodGroups; enable kai-scheduler or runai-cluster, or turn preflight off
        blocks: true
      - when: gangsOfKai and not shipped['kai-scheduler'] and not 'runai-cluster' in self.ref.dependencyRefs
        says: has a preflight that needs the PodGroups of runai-cluster; add that to its dependencyRefs
        blocks: true

  CheckNVSentinelPreflightDCGMReachable:
    unless: not values.global.preflight.enabled and not isDynamic(self, 'global.preflight.enabled')
    blocks: true
    terms:
      containers: values.preflight.initContainers
      diagnostics: "[container for container in containers if container.name == 'preflight-dcgm-diag']"
      address: >-
        'nvidia-dcgm.gpu-operator.svc:5555' if kindOf(containers) == 'absent'
        else [variable for variable in diagnostics[0].env if variable.name == 'DCGM_HOSTENGINE_ADDR'][0].value
      dcgmNamespace: split(address, '.')[1]
    rules:
      - {<<: *guard, each: "['global.preflight.enabled', 'preflight.initContainers']"}
      - when: not (kindOf(values.preflight) in ['absent', 'map'] and kindOf(containers) in ['absent', 'list'])
        at: [containers, values.preflight]
        says: has the preflight ${show(values.preflight)}; make it a map whose initContainers are a list
      - when: diagnostics[1]
        at: ["diagnostics[1]"]
        says: has the init container preflight-dcgm-diag twice; keep one
      - when: diagnostics and (not isText(address) or ',' in address)
        at: [address, "diagnostics[0]"]
        says: gives preflight-dcgm-diag ${show(address)} as DCGM_HOSTENGINE_ADDR; give it one HOST:PORT
      # Any other host is the user's own.
      - unless: not fits(address, 'nvidia-dcgm\.[^.]*\.svc([.:].*)?')
      - when: fits(address, '.*:.+') and not fits(address, '.*:5555')
        at: [address]
        says: looks for DCGM at ${address}; the GPU operator serves it on port 5555
      - *served-dcgm
      - {<<: *operator-guard, each: "['enabled', 'dcgm.enabled']"}

  CheckNVSentinelSlurmDrainMonitorRequiresSlinky:
    unless: not rendersSubchart(values, 'slurmDrainMonitor') and not isDynamic(self, 'global.slurmDrainMonitor.enabled')
    blocks: true
    terms:
      written: values['slurm-drain-monitor'].namespace
      watched: coalesced(written, 'slurm')
    rules:
      - {<<: *guard, each: "['global.slurmDrainMonitor.enabled', 'slurm-drain-monitor.namespace']"}
      - {<<: *guard, each: "['enabled']", when: "isDynamic(slurm, item)"}
      - when: not slurm
        at: [values.global.slurmDrainMonitor]
        says: has a Slurm drain monitor and no Slurm to watch; ship slinky-slurm, or turn the monitor off
      # An empty name means every namespace.
      - when: not watched in ['', slurm.ref.namespace]
        at: [written]
        says: >-
          watches Slurm in the namespace ${show(watched)}; set slurm-drain-monitor.namespace to ${slurm.ref.namespace}

  CheckNVSentinelRemediationPipelineCoherent:
    unless: not (readsEvents or hasJanitor or isDynamic(self, data.stages))
    blocks: true
    data:
      stages:
        - global.faultQuarantine.enabled
        - global.nodeDrainer.enabled
        - global.faultRemediation.enabled
        - global.janitor.enabled
        - global.healthEventsAnalyzer.enabled
        - global.eventExporter.enabled
        - global.cspHealthMonitor.enabled
      datastore:
        - global.mongodbStore.enabled
        - global.datastore.provider
        - global.datastore.credentialsFromSecret.name
        - global.datastore.auth.mechanism
        - global.datastore.auth.clientCertSecretName
      remediation:
        - global.metadataCollector.enabled
        - health-events-analyzer.enableMultipleRemediationsRule
        - health-events-analyzer.config
      reset:
        - global.janitorProvider.enabled
        - janitor.config.controllers.gpuReset.resetJob.runtimeClassName
        - janitor.config.controllers.gpuReset.resetJob.hostDriverRootPath
        - janitor.config.controllers.gpuReset.resetJob.driverRoot
        - janitor.config.controllers.gpuReset.serviceManager
      operator: [driver.enabled, hostPaths.driverInstallDir, operator.runtimeClass, cdi.nriPluginEnabled,
                 devicePlugin.enabled, dcgm.enabled, dcgmExporter.enabled, gfd.enabled]
      operands:
        - {app: nvidia-device-plugin-daemonset, key: devicePlugin, byDefault: true}
        - {app: nvidia-dcgm, key: dcgm, byDefault: false}
        - {app: nvidia-dcgm-exporter, key: dcgmExporter, byDefault: true}
        - {app: gpu-feature-discovery, key: gfd, byDefault: true}
    terms:
      hasJanitor: rendersSubchart(values, 'janitor')
      analyzes: rendersSubchart(values, 'healthEventsAnalyzer')
      readsEvents: >-
        quarantines or drains or remediates or analyzes
        or rendersSubchart(values, 'eventExporter') or rendersSubchart(values, 'cspHealthMonitor')
      store: values.global.datastore
      usesPercona: >-
        readsEvents and store.provider == 'mongodb' and store.credentialsFromSecret.name == 'nvsentinel-mongodb-uri'
      analyzer: values['health-events-analyzer']
      noticesRepeats: >-
        analyzes and kindOf(analyzer.config) == 'absent'
        and coalesced(analyzer.enableMultipleRemediationsRule, true) == true
      job: values.janitor.config.controllers.gpuReset.resetJob
      jobClass: coalesced(job.runtimeClassName, 'nvidia')
      jobRoot: cleanPath(job.hostDriverRootPath or '/run/nvidia/driver')
      manager: values.janitor.config.controllers.gpuReset.serviceManager
      managerName: coalesced(manager.name, 'gpu-operator')
      hasSpec: kindOf(manager.spec) == 'map'
      awaitedNamespace: manager.spec.namespace if hasSpec else 'gpu-operator'
    rules:
      - <<: *guard
        each: >-
          data.stages + (data.datastore if readsEvents) + (data.remediation if remediates) + (data.reset if hasJanitor)
          + (['global.dryRun'] if remediates and not (hasJanitor and noticesRepeats))
      - {<<: *operator-guard, each: data.operator if hasJanitor}
      - when: readsEvents and rendersSubchart(values, 'mongodbStore')
        at: [values.global.mongodbStore]
        says: would keep health events in its embedded MongoDB; turn global.mongodbStore off, and name a datastore
      - when: readsEvents and not store.provider in ['mongodb', 'postgresql']
        at: [store.provider]
        says: reads health events from ${show(store.provider)}; set global.datastore.provider to mongodb or postgresql
      - when: >-
          usesPercona
          and (store.auth.mechanism != 'x509' or store.auth.clientCertSecretName != 'nvsentinel-mongodb-app-client')
        at: [store.auth]
        says: >-
          cannot log in to nvsentinel-mongodb; give global.datastore.auth the mechanism x509 and the
          clientCertSecretName nvsentinel-mongodb-app-client
      - each: "['psmdb-operator', 'nvsentinel-mongodb'] if usesPercona"
        when: shipped[item].ref.namespace != self.ref.namespace
        at: ["shipped[item].ref.namespace", store.credentialsFromSecret.name]
        says: needs ${item} for its datastore; ship that in the namespace ${self.ref.namespace}
      - when: analyzes and store.provider == 'postgresql'
        at: [store.provider]
        says: cannot analyze health events in PostgreSQL; use mongodb, or turn the analyzer off
      - when: drains and not quarantines
        at: [values.global.nodeDrainer]
        says: drains only nodes that it has quarantined; enable global.faultQuarantine
      - when: remediates and not drains
        at: [values.global.faultRemediation]
        says: repairs only nodes that it has drained; enable global.nodeDrainer
      - {<<: *boolean-dry-run, when: "remediates and not kindOf(dryRun) in ['absent', 'boolean']"}
      - when: remediates and not dryRun and not hasJanitor
        at: [values.global.faultRemediation]
        says: would call nodes repaired that nothing repairs; enable global.janitor, or global.dryRun
      - when: remediates and not dryRun and not noticesRepeats
        at: [analyzer.config, analyzer.enableMultipleRemediationsRule, values.global.faultRemediation]
        says: >-
          would not notice that a node is repaired again and again; enable global.healthEventsAnalyzer, with the
          chart's config and enableMultipleRemediationsRule true
      - when: remediates and collectorOff
        at: [values.global.metadataCollector]
        says: would reboot a node where a reset of one GPU will do; enable global.metadataCollector
      - unless: not hasJanitor
      - when: not rendersSubchart(values, 'janitorProvider')
        at: [values.global.janitor]
        says: has a janitor that cannot reboot a node; enable global.janitorProvider
      - when: >-
          not kindOf(job.driverRoot) in ['absent', 'string']
          or (job.driverRoot and (breaks(job.driverRoot, '/.+') or cleanPath(job.driverRoot) != job.driverRoot))
        at: [job.driverRoot]
        says: gives its reset Job the driverRoot ${show(job.driverRoot)}; drop it, or make it a clean path below /
      - when: not kindOf(job.hostDriverRootPath) in ['absent', 'string'] or breaks(job.hostDriverRootPath, '|/.*')
        at: [job.hostDriverRootPath]
        says: gives its reset Job the hostDriverRootPath ${show(job.hostDriverRootPath)}; make that an absolute path
      - unless: not operator
      - when: jobClass != '' and operator.values.cdi.nriPluginEnabled == true
        at: [jobClass, operator.values.cdi.nriPluginEnabled]
        says: gives its reset Job a runtime class, and the NRI plugin brings none; make resetJob.runtimeClassName empty
      - when: not jobClass in ['', operatorClass]
        at: [jobClass, operatorClass]
        says: gives its reset Job the runtimeClassName ${show(jobClass)}; set it to the operator's, ${operatorClass}
      - when: operatorInstallsDriver and jobRoot != operatorDriverRoot
        at: [jobRoot, operatorDriverRoot]
        says: has a reset Job that seeks the driver in ${jobRoot}; set its hostDriverRootPath to ${operatorDriverRoot}
      - when: not operatorInstallsDriver and gkeDriverRoot in [jobRoot, operatorDriverRoot]
        at: [values.global.janitor]
        says: cannot reset a GPU whose driver GKE installs; let the operator install it, or turn the janitor off
      - when: not operatorInstallsDriver and jobRoot == '/run/nvidia/driver'
        at: [jobRoot, operator.values.driver.enabled]
        says: has a reset Job that seeks the driver in ${jobRoot}, which stays empty; set its hostDriverRootPath to /
      - unless: not (isText(managerName) and (hasSpec or managerName == 'gpu-operator'))
      - each: "['teardownTimeout', 'restoreTimeout'] if hasSpec"
        when: not isDuration(manager.spec[item])
        at: ["manager.spec[item]", manager.spec]
        says: has ${show(manager.spec[item])} at serviceManager.spec.${item}; write a duration such as 10m
      - each: manager.spec.apps
        when: >-
          not (isText(item.nodeLabel) and isText(item.enabledValue) and isText(item.disabledValue))
          or item.enabledValue == item.disabledValue
        at: [item]
        says: >-
          could not bring ${show(item.appSelector)} back after a reset; give it a nodeLabel, and two different texts as
          enabledValue and disabledValue
      - when: awaitedNamespace != operator.ref.namespace
        at: [manager.spec.namespace, operator.ref.namespace]
        says: >-
          waits for the operator's pods in ${show(awaitedNamespace)} after a reset; set serviceManager.spec.namespace
          to ${operator.ref.namespace}
      - each: data.operands
        when: >-
          (not hasSpec or item.app in [app.appSelector.app for app in manager.spec.apps])
          and operator.values[item.key].enabled != true
          and (operator.values[item.key].enabled == false or not item.byDefault)
        at: [manager.spec.apps, "operator.values[item.key].enabled"]
        says: waits for ${item.app} after a reset, and the operator runs none; leave it out of serviceManager.spec.apps

  CheckNVSentinelSlurmCustomDrainCoherent:
    unless: not custom.enabled and not 'slinky-slurm' in declared
    blocks: true
    data:
      contract:
        apiGroup: nvsentinel.nvidia.com
        version: v1alpha1
        kind: DrainRequest
        resource: drainrequests
        statusConditionType: DrainComplete
        templateConfigMapName: slinky-drain-template
        templateFileName: drain-template.yaml
      workers: nodesets.slinky.podSpec.nodeSelector
      control: [controller.podSpec.nodeSelector, restapi.podSpec.nodeSelector, loginsets.slinky.podSpec.nodeSelector]
      accounting: accounting.podSpec.nodeSelector
    terms:
      custom: drainer.customDrain
      plugin: shipped['slinky-drainer']
      mariadb: shipped['slurm-accounting-mariadb']
      wanted: "data.contract + {namespace: self.ref.namespace}"
      workers: valueAt(slurm.values, data.workers)
      controlPods: >-
        [{path: path, selector: valueAt(slurm.values, path)}
        for path in data.control + ([data.accounting] if slurm.values.accounting.enabled)]
        + ([{path: 'mariadb.nodeSelector', selector: mariadb.values.mariadb.nodeSelector}]
        if mariadb.ref.namespace == slurm.ref.namespace)
    rules:
      - <<: *guard
        each: >-
          ['node-drainer.customDrain']
          + (['global.nodeDrainer.enabled', 'global.dryRun', 'node-drainer.userNamespaces',
          'node-drainer.podDrainPolicies'] if custom.enabled
          else ['global.faultRemediation.enabled'] + (['global.dryRun'] if remediates))
      - <<: *guard
        each: >-
          ['enabled', 'accounting.enabled', data.workers, data.accounting] + data.control if custom.enabled
          else ['enabled'] if remediates
        when: isDynamic(slurm, item)
      - when: not custom.enabled and slurm and remediates and dryRun != true
        at: [values.global.faultRemediation]
        says: would repair a Slurm node while its jobs run; drain through slinky-drainer, with node-drainer.customDrain
      - unless: not custom.enabled
      - <<: *guard
        each: "['enabled', 'slinkyNamespace', 'mariadb.nodeSelector']"
        when: isDynamic(plugin, item) or isDynamic(mariadb, item) or isDynamic(shipped['slinky-drainer-crds'], item)
      - *boolean-dry-run
      - when: not drains or dryRun
        at: [custom.enabled]
        says: has a customDrain, which needs a drainer and knows no dry run; enable global.nodeDrainer, without dryRun
      - each: "['slinky-slurm', 'slinky-drainer', 'slinky-drainer-crds']"
        when: not shipped[item]
        at: [custom.enabled]
        says: drains through Slurm, which needs ${item}; ship that too, or turn customDrain off
      - when: plugin.ref.namespace != self.ref.namespace
        at: [plugin.ref.namespace]
        says: mounts a ConfigMap of slinky-drainer; ship that in the namespace ${self.ref.namespace}
      - each: keys(wanted)
        when: custom[item] != wanted[item]
        at: ["custom[item]", custom]
        says: has ${show(custom[item])} at customDrain.${item}; slinky-drainer needs ${wanted[item]}
      - when: not isText(custom.statusConditionStatus) or lower(custom.statusConditionStatus) != 'true'
        at: [custom.statusConditionStatus, custom]
        says: would never see a drain end; set customDrain.statusConditionStatus to the text "True"
      - when: not isText(custom.templateMountPath)
        at: [custom]
        says: cannot read its drain template; give customDrain.templateMountPath
      # Helm prints a larger number with an exponent.
      - when: >-
          not (isWhole(custom.timeout, [1, 999999])
          or (isText(custom.timeout) and fits(custom.timeout, '\+?0*[1-9]\d*')))
        at: [custom.timeout, custom]
        says: has ${show(custom.timeout)} at customDrain.timeout; write a number of seconds, such as 1800
      - when: not kindOf(custom.nodeSelector) in ['absent', 'null', 'string'] or isText(custom.nodeSelector)
        at: [custom.nodeSelector]
        says: would evict the jobs of Slurm nodes outside customDrain.nodeSelector; leave that empty
      - when: kindOf(drainer.userNamespaces) == 'absent' or drainer.userNamespaces or drainer.podDrainPolicies
        at: [drainer.userNamespaces, custom]
        says: has a customDrain beside other ways to drain; set userNamespaces and podDrainPolicies to []
      - when: plugin.values.slinkyNamespace != slurm.ref.namespace
        at: [plugin.values.slinkyNamespace]
        says: would call every drain done at once; set slinky-drainer's slinkyNamespace to ${slurm.ref.namespace}
      - each: controlPods
        when: >-
          not [key for key in keys(item.selector)
          if key in workers and join([workers[key]], '') != join([item.selector[key]], '')]
        at: [item.selector]
        says: >-
          cannot drain a node that slurmd shares with the pods of ${item.path}; give --system-node-selector and
          --accelerated-node-selector different values of one label
        code: flag-missing

  CheckNVSentinelEventExporterCoherent:
    unless: not rendersSubchart(values, 'eventExporter') and not isDynamic(self, 'global.eventExporter.enabled')
    blocks: true
    data:
      urls: [exporter.sink.endpoint, exporter.oidc.tokenUrl]
      texts: [exporter.oidc.clientId, exporter.oidc.scope, exporter.metadata.environment, exporter.metadata.cluster,
              oidcSecretName]
      beforeHost: '(?i)https?://([^/?#\s]*@)?'
      afterHost: '\.?(:\d*)?([/?#].*)?'
      anyHost: '(\[[^\]]+\]|[^/?#@:.\s\[][^/?#@:\s]*)'
      exampleHost: '([^/?#@]*\.)?example(\.(com|org|net))?'
      clusterHost: '([^/?#@:.\[]+|[^/?#@:]*\.svc(\.cluster\.local)?)'
      tomlText: '(\t|[^"\\\p{Cc}])*'
    terms:
      section: values['event-exporter']
      setting: valueAt(section, item)
      metadata: section.exporter.metadata
    rules:
      - {<<: *guard, each: "['global.eventExporter.enabled', 'event-exporter']"}
      - each: data.urls + data.texts
        when: not isText(setting) or (item == 'exporter.metadata.cluster' and setting == 'my-cluster')
        at: [setting]
        says: has ${show(setting)} at event-exporter.${item}; --set it to a text of your own
        code: flag-missing
      - each: data.urls + data.texts
        when: breaks(setting, data.tomlText)
        at: [setting]
        says: cannot write its exporter's ${item} as TOML; drop quotes, backslashes and control characters
      - each: keys(metadata)
        when: >-
          not fits(item, '[-\w]+') or not kindOf(metadata[item]) in ['null', 'string']
          or breaks(metadata[item], data.tomlText)
        at: ["metadata[item]"]
        says: cannot write its exporter's metadata ${show(item)} as TOML; use a plain key, and a plain text
      - each: data.urls
        when: >-
          not fits(setting, data.beforeHost + data.anyHost + data.afterHost)
          or fits(setting, data.beforeHost + data.exampleHost + data.afterHost)
        at: [setting]
        says: exports events with the ${item} ${show(setting)}; give the https URL of a real host
      - each: data.urls
        when: fits(setting, '(?i)http:.*') and not fits(setting, data.beforeHost + data.clusterHost + data.afterHost)
        at: [setting]
        says: would send credentials out of the cluster unencrypted, to ${show(setting)}; use https
      - each: "['exporter.sink.insecureSkipVerify', 'exporter.oidc.insecureSkipVerify']"
        when: coalesced(setting, false) != false
        at: [setting]
        says: would send credentials to a host that it has not verified; set ${item} to false
      - when: not isObjectName(section.oidcSecretName)
        at: [section.oidcSecretName]
        says: has the oidcSecretName ${show(section.oidcSecretName)}; give the name of a Secret

  CheckNVSentinelLogCollectorCoherent:
    blocks: true
    terms:
      collector: values['fault-remediation'].logCollector
      servesFiles: rendersSubchart(values, 'inclusterFileServer')
      server: values['incluster-file-server']
      port: default(server.service.port, 80)
      service: "'http://nvsentinel-incluster-file-server.' + self.ref.namespace + '.svc.cluster.local'"
      uploadUrls: >-
        [service + suffix + '/upload' + slash
        for suffix in [':' + port] + ([''] if fits(port, '80')) for slash in ['', '/']]
      # A variable of `env` replaces the one that the chart derives.
      uploadUrl: collector.env.UPLOAD_URL_BASE if 'UPLOAD_URL_BASE' in collector.env else collector.uploadURL
      searched: >-
        (collector.env.GPU_OPERATOR_NAMESPACE if 'GPU_OPERATOR_NAMESPACE' in collector.env
        else collector.gpuOperatorNamespaces) or 'gpu-operator'
    rules:
      - {<<: *guard, each: "['fault-remediation.logCollector.enabled', 'global.inclusterFileServer.enabled']"}
      - when: not kindOf(collector.enabled) in ['absent', 'null', 'boolean']
        at: [collector.enabled]
        says: has the logCollector.enabled ${show(collector.enabled)}; write true or false
      - unless: not collector.enabled and not servesFiles
      - <<: *guard
        each: >-
          ['fault-remediation.logCollector', 'global.inclusterFileServer', 'incluster-file-server.fullnameOverride',
          'incluster-file-server.service.port', 'global.faultRemediation.enabled', 'global.dryRun']
      - when: not collector.enabled or not servesFiles
        at: [collector.enabled, values.global.inclusterFileServer]
        says: >-
          has only one of a log collector and the server for its reports; enable both
          fault-remediation.logCollector and global.inclusterFileServer
      - *boolean-dry-run
      - when: not remediates or dryRun
        at: [collector.enabled]
        says: collects logs only while it repairs a node; enable global.faultRemediation, without dryRun
      - when: server.fullnameOverride != 'nvsentinel-incluster-file-server'
        at: [server.fullnameOverride, values.global.inclusterFileServer]
        says: >-
          needs a fixed name for its file server; set incluster-file-server.fullnameOverride to
          nvsentinel-incluster-file-server
      - when: not uploadUrl in uploadUrls
        at: [uploadUrl, collector]
        says: uploads logs to ${show(uploadUrl)}; its file server is at ${uploadUrls[0]}
      - unless: fits(collector.env.MOCK_MODE, 'true')
      - {<<: *operator-guard, each: "['driver.enabled', 'hostPaths.driverInstallDir']"}
      - when: not operator or (not operatorInstallsDriver and operatorDriverRoot != gkeDriverRoot)
        at: [collector.enabled]
        says: finds no driver container to collect logs in; let the GPU operator install the driver, or collect none
      - when: operatorInstallsDriver and searched != operator.ref.namespace
        at: [searched, operator.ref.namespace]
        says: >-
          seeks the driver in the namespace ${show(searched)}; set logCollector.gpuOperatorNamespaces to
          ${operator.ref.namespace}

  CheckNVSentinelFileServerStorageClass:
    unless: not rendersSubchart(values, 'inclusterFileServer') or not coalesced(volume.enabled, true)
    blocks: true
    terms:
      volume: values['incluster-file-server'].persistence
      namesStorageClass: isText(volume.storageClassName)
    rules: [*known-storage-state, *default-storage-class, *one-default-storage-class]

  CheckNVSentinelExternalRemediationCoherent:
    unless: not requests and not [policy for policy in policies if policy.healthEvent.recommendedAction == 'CUSTOM']
    blocks: true
    data:
      contract:
        kind: ExternalRemediationRequest
        apiGroup: nvsentinel.dgxc.nvidia.com
        version: v1
        scope: Cluster
        completeConditionType: ExternalRemediationComplete
        equivalenceGroup: external-remediation
      kindLine: '(?sm).*^[ \t]*kind:[ \t]*["'']?ExternalRemediationRequest["'']?[ \t]*\r?$.*'
      chartActions: {COMPONENT_RESET: true, RESTART_VM: true, RESTART_BM: true, REPLACE_VM: true}
      builtInActions: [COMPONENT_RESET, CONTACT_SUPPORT, RUN_FIELDDIAG, RESTART_VM, RESTART_BM, REPLACE_VM,
                       RUN_DCGMEUD, UNKNOWN]
    terms:
      maintenance: values['fault-remediation'].maintenance
      # The actions that hand a node to a system outside.
      requests: >-
        [key for key in keys(maintenance.actions) if kindOf(maintenance.actions[key]) == 'map'
        and (key == 'external-remediation' or maintenance.actions[key].kind == data.contract.kind)]
      action: maintenance.actions[item]
      strayFields: >-
        [key for key in keys(data.contract) if (action[key] or ('Cluster' if key == 'scope')) != data.contract[key]]
      monitor: values['kubernetes-object-monitor']
      policies: monitor.policies if rendersSubchart(values, 'kubernetesObjectMonitor')
      enabledPolicies: "[policy for policy in policies if fits(policy.enabled, 'true')]"
      event: item.healthEvent
      isCustom: event.recommendedAction == 'CUSTOM'
      target: event.customRecommendedAction if isCustom else event.recommendedAction
    rules:
      - <<: *guard
        each: >-
          ['fault-remediation.maintenance', 'global.faultRemediation.enabled', 'global.kubernetesObjectMonitor.enabled',
          'kubernetes-object-monitor.policies', 'kubernetes-object-monitor.processingStrategy']
        blocks: true
      - each: requests
        when: not remediates
        at: [action]
        says: has the action ${item}, which nothing would take; enable global.faultRemediation
      - each: requests
        when: strayFields
        at: ["action[strayFields[0]]", action]
        says: >-
          cannot hand a node over by the action ${item}; set its ${strayFields[0]} to ${data.contract[strayFields[0]]}
      - each: requests
        when: action.namespace or action.impactedEntityScope
        at: [action.namespace, action.impactedEntityScope]
        says: hands over a whole node by the action ${item}; drop its namespace and impactedEntityScope
      - each: requests
        when: not fits(maintenance.templates[action.templateFileName], data.kindLine)
        at: [action.templateFileName, action]
        says: would make no request by the action ${item}; name a template of the kind ${data.contract.kind}
      - each: policies
        when: isCustom and not target
        at: [event]
        says: has the CUSTOM policy ${show(item.name)}; give it a customRecommendedAction
      - each: policies
        when: not (fits(item.enabled, 'true|false') and fits(event.isFatal, 'true|false'))
        at: [item]
        says: cannot load the policy ${show(item.name)}; give it `enabled` and healthEvent.isFatal, as true or false
      - unless: not remediates
      - each: requests
        when: >-
          not item in data.builtInActions + [policy.healthEvent.customRecommendedAction for policy in enabledPolicies
          if policy.healthEvent.recommendedAction == 'CUSTOM']
        at: [action]
        says: has the action ${item}, which no policy of its object monitor asks for; see that another monitor does
        blocks: false
      - each: enabledPolicies
        when: isCustom and not target in coalesced(maintenance.actions, data.chartActions)
        at: [target]
        says: has no action ${show(target)} for the policy ${show(item.name)}; add it to maintenance.actions
        blocks: false
      - each: enabledPolicies
        when: >-
          target in requests and ((fits(event.isFatal, 'false') and not fits(event.quarantineOverrides.force, 'true'))
          or not fits(event.processingStrategy or monitor.processingStrategy, '|UNSPECIFIED|EXECUTE_REMEDIATION'))
        at: [event]
        says: >-
          never acts on the policy ${show(item.name)}; make it fatal, with the processingStrategy EXECUTE_REMEDIATION
        blocks: false

  # The bundler itself writes and checks systemNamespaces, and gives userNamespaces its default.
  CheckNVSentinelDrainScopeCoherent:
    unless: not drains
    blocks: true
    data:
      guarded:
        - node-drainer.systemNamespaces
        - node-drainer.userNamespaces
        - node-drainer.podDrainPolicies
        - node-drainer.customDrain.enabled
        - node-drainer.customDrain.nodeSelector
        - node-drainer.deleteAfterTimeoutMinutes
        - node-drainer.evictionTimeoutInSeconds
        - node-drainer.drainGPUPods
        - node-drainer.partialDrainEnabled
        - global.partialDrainEnabled
        - fault-quarantine.validation.partialDrainEnabled
      # Where two entries match a namespace, the stronger mode wins.
      weakerThan:
        Immediate: [DeleteAfterTimeout, AllowCompletion]
        DeleteAfterTimeout: [AllowCompletion]
        AllowCompletion: []
      glob: '([^\[\\]|\\.|\[\^?(([^\]\-\\]|\\.)(-([^\]\-\\]|\\.))?)+\])*'
      word: '[[:alnum:]]([-\w.]{0,61}[[:alnum:]])?'
    terms:
      partial: values.global.partialDrainEnabled
      seconds: drainer.evictionTimeoutInSeconds
      namespaces: drainer.userNamespaces
      policies: drainer.podDrainPolicies
      catchAlls: "[entry for entry in namespaces if entry.name == '*']"
      labelKey: "'([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?' + data.word"
      labelValue: >-
        '\s*(' + data.word + ')?\s*'
      requirement: >-
        '\s*(!\s*' + labelKey + '|' + labelKey + '(\s*(==?|!=)' + labelValue + '|\s*[<>]\s*\d+|\s+(in|notin)\s*\('
        + labelValue + '(,' + labelValue + ')*\))?)\s*'
    rules:
      - {<<: *guard, each: data.guarded}
      - when: not isWhole(drainer.deleteAfterTimeoutMinutes, [10, 1440])
        at: [drainer.deleteAfterTimeoutMinutes, values.global.nodeDrainer]
        says: >-
          has ${show(drainer.deleteAfterTimeoutMinutes)} at node-drainer.deleteAfterTimeoutMinutes; give a whole number
          from 10 to 1440
      - when: not isWhole(fromYaml(seconds) if fits(seconds, '\d+') else seconds, [30, 3600])
        at: [seconds, values.global.nodeDrainer]
        says: has ${show(seconds)} at node-drainer.evictionTimeoutInSeconds; give a whole number from 30 to 3600
      - each: "['drainGPUPods', 'partialDrainEnabled']"
        when: kindOf(drainer[item]) != 'boolean'
        at: ["drainer[item]", values.global.nodeDrainer]
        says: has ${show(drainer[item])} at node-drainer.${item}; write true or false
      - when: default(partial, drainer.partialDrainEnabled) != drainer.partialDrainEnabled
        at: [partial]
        says: has a global.partialDrainEnabled other than node-drainer's; make them agree
      - when: drainer.partialDrainEnabled and not partial and quarantine.validation.partialDrainEnabled != true
        at: [drainer.partialDrainEnabled]
        says: drains partly, and its quarantine does not know; set global.partialDrainEnabled to true
      - unless: drainer.customDrain.enabled and isBlank(drainer.customDrain.nodeSelector)
      - each: "['userNamespaces', 'podDrainPolicies']"
        when: not kindOf(drainer[item]) in ['absent', 'null', 'list']
        at: ["drainer[item]"]
        says: has the node-drainer.${item} ${show(drainer[item])}; make that a list
      - when: (not namespaces) == (not policies)
        at: [namespaces, policies]
        says: needs one way to choose the pods to drain; fill either userNamespaces or podDrainPolicies
      - each: namespaces + policies
        when: not isText(item.name) or not item.mode in data.weakerThan
        at: [item]
        says: would not drain by ${show(item)}; give it a name, and a mode among ${join(keys(data.weakerThan), ', ')}
      - each: "[entry.name for entry in namespaces] + [policy.namespace for policy in policies]"
        when: not kindOf(item) in ['absent', 'null', 'string'] or breaks(item, data.glob)
        at: [item]
        says: would drain the namespaces ${show(item)}, which is no glob; correct it
      - when: namespaces and not catchAlls
        at: [namespaces]
        says: would leave the pods of unlisted namespaces on a node that it repairs; add the entry "*" to userNamespaces
      - each: namespaces
        when: item.name != '*' and [entry for entry in catchAlls if item.mode in data.weakerThan[entry.mode]]
        at: [item]
        says: drains ${item.name} by the stronger mode of "*"; use podDrainPolicies to give it ${item.mode}
      - each: policies
        when: "[policy for policy in policies if policy.name == item.name][1]"
        at: [item]
        says: has two podDrainPolicies named ${item.name}; rename one
      - each: policies
        when: >-
          not kindOf(item.ownerKinds) in ['absent', 'null', 'list']
          or [kind for kind in item.ownerKinds
          if not isText(kind) or not fits(kind, '\S(.*\S)?') or kind in ['Deployment', 'CronJob']]
        at: [item.ownerKinds]
        says: has the ownerKinds ${show(item.ownerKinds)}; list kinds that own pods directly, such as ReplicaSet or Job
      - each: policies
        when: >-
          not kindOf(item.podSelector) in ['absent', 'null', 'string']
          or (not item.ownerKinds if isBlank(item.podSelector)
          else not fits(item.podSelector, requirement + '(,' + requirement + ')*'))
        at: [item.podSelector, item]
        says: cannot pick pods by the policy ${item.name}; give it a label selector as podSelector, or ownerKinds

  CheckNVSentinelNodeValidationCoherent:
    unless: not hasLifecycle and not isDynamic(self, 'global.lifecycleManager.enabled')
    blocks: true
    data:
      providers:
        k8s-job-provider:
          apiGroup: batch
          version: v1
          kind: Job
          resource: jobs
          templateFile: k8s-job-template.yaml
          timeoutSeconds: 1800
          successfulCondition: {type: Complete, status: "True"}
          failedCondition: {type: Failed, status: "True"}
      cordoned: has(node.spec.unschedulable) && node.spec.unschedulable
    terms:
      providers: coalesced(lifecycle.config.providers, data.providers)
      provider: providers[item]
      strayFields: >-
        [key for key in ['apiGroup', 'version', 'kind', 'resource', 'templateFile'] if not isText(provider[key])]
        + [key for key in ['successfulCondition', 'failedCondition']
        if not (isText(provider[key].type) and provider[key].status in ['True', 'False', 'Unknown'])]
        + (['retries'] if not isWhole(default(provider.retries, 0), [0, 2147483647]))
        + (['timeoutSeconds'] if not isWhole(provider.timeoutSeconds, [1, 2147483647]))
        + (['supportsTestBatching'] if kindOf(default(provider.supportsTestBatching, false)) != 'boolean')
      test: nodeTests[item]
      newNodes: lifecycle.config.newNodeValidation
      testsNewNodes: validatesNodes and kindOf(newNodes) in ['absent', 'map']
      defaultTests: coalesced(lifecycle.config.defaultTests, ['dcgm-diag-test'])
      newNodeTests: coalesced(newNodes.newNodeTests, ['dcgm-diag-test'])
      needsDcgm: testsNewNodes and keepsDcgmCommand and 'dcgm-diag-test' in (newNodeTests or defaultTests)
    rules:
      - {<<: *guard, each: "['global.lifecycleManager.enabled', 'lifecycle-manager']", blocks: true}
      - when: coalesced(lifecycle.fullNameOverride, 'lifecycle-manager') != 'lifecycle-manager'
        at: [lifecycle.fullNameOverride]
        says: renames a Deployment that its health check looks for; drop lifecycle-manager.fullNameOverride
      - when: kindOf(validatesNodes) != 'boolean'
        at: [lifecycle.controllers.validationRequest]
        says: has the validationRequest.enabled ${show(validatesNodes)}; write true or false
      - each: keys(providers) if validatesNodes
        when: strayFields
        at: ["provider[strayFields[0]]", provider]
        says: has ${show(provider[strayFields[0]])} at providers.${item}.${strayFields[0]}; correct that
      - when: validatesNodes and not keys(nodeTests)
        at: [lifecycle.config.tests]
        says: has no test for nodes; define one in the map lifecycle-manager.config.tests
      - each: keys(nodeTests) if validatesNodes
        when: not isText(test.image) or not test.provider in keys(providers)
        at: ["lifecycle.config.tests[item]", lifecycle.config.providers]
        says: cannot run the test ${item}; give it an image, and a provider that the config defines
      - each: keys(nodeTests) if validatesNodes
        when: >-
          (item == 'dcgm-diag-test' or kindOf(test.command) != 'absent')
          and unique([kindOf(word) for word in test.command]) != ['string']
        at: ["lifecycle.config.tests[item]"]
        says: gives the test ${item} ${show(test.command)} as its command; make that a list of texts
      - when: validatesNodes and not testsNewNodes and default(newNodes, false) != false
        at: [newNodes]
        says: has the newNodeValidation ${show(newNodes)}; make it a map, or null to turn it off
      - each: ([defaultTests] if validatesNodes) + ([newNodeTests] if testsNewNodes)
        when: >-
          kindOf(item) != 'absent' and item != unique([name for name in item if name in keys(nodeTests)])
        at: [item]
        says: would run the tests ${show(item)}; list only tests that lifecycle-manager.config.tests has, each once
      - when: testsNewNodes and not newNodeTests and not defaultTests
        at: [newNodes]
        says: has nothing to test a new node with; fill newNodeTests or defaultTests
      - when: >-
          testsNewNodes and kindOf(newNodes.criteria) != 'absent' and not [criterion for criterion in newNodes.criteria
          if criterion.name == 'cordoned' and squeezed(criterion.expression) == data.cordoned]
        at: [newNodes.criteria]
        says: would test new nodes that already take work; keep the criterion `cordoned`, as ${data.cordoned}
      - {<<: *served-dcgm, each: "[true] if needsDcgm"}
      - {<<: *operator-guard, each: "['enabled', 'dcgm.enabled'] if needsDcgm", blocks: true}
      - when: not shipped['cert-manager'] and lifecycle.webhook.certProvider != 'openshift-service-ca'
        at: [values.global.lifecycleManager]
        says: needs cert-manager for the lifecycle manager's webhook; ship it, unless the cluster has one
        blocks: false
      - when: testsNewNodes and dryRun == true
        at: [dryRun]
        says: tests and uncordons new nodes in a dry run too; turn newNodeValidation off if that is not meant
        blocks: false

  CheckNVSentinelPostRemediationValidationCoherent:
    blocks: true
    data:
      notQuarantined: '!(has(node.metadata.annotations) && "quarantineHealthEvent" in node.metadata.annotations)'
      chartTaint: {key: nvsentinel.dgxc.nvidia.com/nvcre-cert-failed, value: "true", effect: NoSchedule}
      labelPrefix: k8saas.nvidia.com/
    terms:
      validation: quarantine.validation
      gate: lifecycle.config.schedulingGate
      cordon: "coalesced(gate, {cordon: {remove: true, labelPrefix: data.labelPrefix}}).cordon"
      readiness: lifecycle.config.readinessCriteria
      hasChartRules: kindOf(quarantine.ruleSets) == 'absent'
      quarantineTaints: >-
        [rules.taint for rules in quarantine.ruleSets if rules.enabled != false]
        + ([data.chartTaint] if hasChartRules and rendersSubchart(values, 'nvcreCertificationMonitor'))
      ruleSets: validation.ruleSets
      enabledSets: "[rules for rules in ruleSets if rules.enabled != false]"
      requested: >-
        ['dcgm-diag-test'] if kindOf(ruleSets) == 'absent' else [name for rules in enabledSets for name in rules.tests]
      matchRules: "[rule for key in ['all', 'any'] for rule in item.match[key]]"
    rules:
      - when: not (kindOf(validation) in ['absent', 'map'] and kindOf(validation.enabled) in ['absent', 'boolean'])
        at: [validation]
        says: has the fault-quarantine.validation ${show(validation)}; make it a map whose `enabled` is true or false
      - {<<: *guard, each: "['fault-quarantine.validation.enabled']", blocks: true}
      - unless: not validation.enabled
      - <<: *guard
        each: >-
          ['fault-quarantine.validation', 'fault-quarantine.labelPrefix', 'fault-quarantine.ruleSets']
          + (['global.nvcreCertificationMonitor.enabled'] if hasChartRules)
        blocks: true
      - unless: not quarantines
      - when: not hasLifecycle or validatesNodes != true
        at: [validation.enabled]
        says: >-
          would hold a repaired node for a test that nothing runs; enable global.lifecycleManager, with its
          validationRequest controller
      - when: not drains
        at: [validation.enabled]
        says: tests only nodes that it has drained; enable global.nodeDrainer, or turn the validation off
      - when: cordon.remove != true
        at: [gate]
        says: would never uncordon a node that passes; set schedulingGate.cordon.remove to true
      - when: >-
          kindOf(readiness) != 'absent' and not [criterion for criterion in readiness
          if criterion.name == 'not-under-quarantine' and squeezed(criterion.expression) == data.notQuarantined]
        at: [readiness]
        says: could release a node that is quarantined again; keep the chart's readiness criterion not-under-quarantine
      - when: >-
          not isText(cordon.labelPrefix) or cordon.labelPrefix != coalesced(quarantine.labelPrefix, data.labelPrefix)
        at: [quarantine.labelPrefix, cordon.labelPrefix]
        says: would leave its labels on a released node; give fault-quarantine and schedulingGate.cordon one labelPrefix
      - each: quarantineTaints
        when: >-
          item.effect in ['NoSchedule', 'NoExecute'] and not [taint for taint in gate.taints if taint.remove == true
          and taint.key == item.key and taint.effect == item.effect and (taint.value or '') == join([item.value], '')]
        at: [item, gate]
        says: would leave the taint ${item.key} on a node that passes; list it in schedulingGate.taints, with `remove`
      - when: kindOf(ruleSets) != 'absent' and not enabledSets
        at: [ruleSets]
        says: would release repaired nodes untested; enable a rule set in fault-quarantine.validation.ruleSets
      - each: ruleSets
        when: >-
          not kindOf(item.enabled) in ['absent', 'boolean']
          or count([rules for rules in ruleSets if rules.name == item.name]) != 1
        at: [item]
        says: >-
          cannot tell when the rule set ${show(item.name)} applies; give it a name of its own, and a boolean `enabled`
      - each: enabledSets
        when: >-
          not matchRules or [rule for rule in matchRules if rule.kind != 'HealthEvent' or not isText(rule.expression)]
          or [key for key in ['all', 'any'] if not kindOf(item.match[key]) in ['absent', 'null', 'list']]
        at: [item.match, item]
        says: cannot match by the rule set ${show(item.name)}; list HealthEvent expressions under match.all or match.any
      - each: enabledSets
        when: kindOf(item.tests) != 'list' or not item.tests
        at: [item]
        says: would release nodes untested by the rule set ${show(item.name)}; list its `tests`
      - each: requested
        when: not item in keys(nodeTests)
        at: [item, lifecycle.config.tests]
        says: asks for the test ${show(item)} after a repair; define it in lifecycle-manager.config.tests
      - unless: not (keepsDcgmCommand and 'dcgm-diag-test' in requested)
      - *served-dcgm
      - {<<: *operator-guard, each: "['enabled', 'dcgm.enabled']", blocks: true}

  CheckNVSentinelMaintenanceRequestCoherent:
    blocks: true
    data:
      # The chart's rules for such a request. aicr compares their text.
      eventRule:
        kind: HealthEvent
        expression: >-
          event.agent == 'lifecycle-manager' && event.metadata != null && 'maintenanceRequestName' in event.metadata
      nodeRule:
        kind: Node
        expression: >-
          !('k8saas.nvidia.com/ManagedByNVSentinel' in node.metadata.labels &&
          node.metadata.labels['k8saas.nvidia.com/ManagedByNVSentinel'] == "false") &&
          !('nvsentinel.dgxc.nvidia.com/managed' in node.metadata.labels &&
          node.metadata.labels['nvsentinel.dgxc.nvidia.com/managed'] == "false")
    terms:
      takesRequests: lifecycle.controllers.maintenanceRequest.enabled
      cordoningMatches: >-
        [unique([{kind: rule.kind, expression: squeezed(rule.expression)} for rule in rules.match.all])
        for rules in quarantine.ruleSets
        if rules.enabled != false and rules.cordon.shouldCordon == true and not rules.match.any]
    rules:
      - when: not kindOf(takesRequests) in ['absent', 'boolean']
        at: [takesRequests]
        says: has the maintenanceRequest.enabled ${show(takesRequests)}; write true or false
      - {<<: *guard, each: "['lifecycle-manager.controllers.maintenanceRequest.enabled']", blocks: true}
      - unless: not takesRequests
      - <<: *guard
        each: >-
          ['global.lifecycleManager.enabled', 'global.faultQuarantine.enabled', 'global.nodeDrainer.enabled',
          'global.dryRun', 'fault-quarantine.ruleSets']
        blocks: true
      - each: "['lifecycleManager', 'faultQuarantine', 'nodeDrainer']"
        when: not rendersSubchart(values, item)
        at: [takesRequests]
        says: would accept a MaintenanceRequest and leave its node at work; enable global.${item}
      - *boolean-dry-run
      - when: dryRun
        at: [dryRun]
        says: would accept a MaintenanceRequest and only log it; turn global.dryRun off
      - each: quarantine.ruleSets
        when: not kindOf(item.enabled) in ['absent', 'boolean']
        at: [item.enabled]
        says: has a quarantine rule set whose `enabled` is ${show(item.enabled)}; write true or false
      - when: >-
          kindOf(quarantine.ruleSets) != 'absent' and not [match for match in cordoningMatches
          if match in [[data.eventRule], [data.eventRule, data.nodeRule], [data.nodeRule, data.eventRule]]]
        at: [quarantine.ruleSets]
        says: >-
          would cordon no node for a MaintenanceRequest; keep the chart's rule set for it in fault-quarantine.ruleSets

  CheckNVSentinelCSPHealthMonitorCoherent:
    unless: not rendersSubchart(values, 'cspHealthMonitor') and not isDynamic(self, 'global.cspHealthMonitor.enabled')
    blocks: true
    data:
      services: {aws: eks, gcp: gke}
      texts:
        aws: [clusterName, aws.accountId, aws.region]
        gcp: [clusterName, gcp.targetProjectId, gcp.gcpServiceAccountName, gcp.logFilter]
      # Without a `cloud`, 0 stands for the default.
      intervals:
        - {path: maintenanceEventPollIntervalSeconds, least: 10}
        - {path: triggerQuarantineWorkflowTimeLimitMinutes, least: 1}
        - {path: postMaintenanceHealthyDelayMinutes, least: 1}
        - {path: nodeReadinessTimeoutMinutes, least: 1}
        - {path: aws.pollingIntervalSeconds, least: 30, cloud: aws}
        - {path: gcp.apiPollingIntervalSeconds, least: 30, cloud: gcp}
      anyWhole: [-999999, 999999]
    terms:
      monitor: values['csp-health-monitor']
      cloud: monitor.cspName
      config: monitor.configToml
      interval: valueAt(config, item.path)
      role: config.aws.iamRoleName
    rules:
      - {<<: *guard, each: "['global.cspHealthMonitor.enabled', 'csp-health-monitor']"}
      - when: not cloud in data.services or data.services[cloud] != recipe.criteria.service
        at: [cloud, values.global.cspHealthMonitor]
        says: >-
          would ask the cloud ${show(cloud)} about nodes of the service ${show(recipe.criteria.service)}; use the cspName
          aws on eks, gcp on gke, and no such monitor elsewhere
      - when: monitor.processingStrategy != 'STORE_ONLY'
        at: [monitor.processingStrategy, monitor]
        says: could uncordon a node during maintenance; set csp-health-monitor.processingStrategy to STORE_ONLY
      - each: data.intervals
        when: >-
          kindOf(interval) != 'absent' and not (interval == 0 and not item.cloud)
          and not isWhole(interval, [item.least, 999999] if default(item.cloud, cloud) == cloud else data.anyWhole)
        at: [interval]
        says: has the configToml.${item.path} ${show(interval)}; give a whole number from ${item.least} to 999999
      - each: data.texts[cloud]
        when: not isText(valueAt(config, item))
        at: ["valueAt(config, item)"]
        says: >-
          has ${show(valueAt(config, item))} at csp-health-monitor.configToml.${item}; give a text, with --set-json if it
          is all digits
        code: flag-missing
      - when: cloud == 'gcp' and not fits(config.gcp.gcpServiceAccountName, '[a-z][-a-z0-9]{4,28}[a-z0-9]')
        at: [config.gcp.gcpServiceAccountName]
        says: has the gcpServiceAccountName ${show(config.gcp.gcpServiceAccountName)}; give the ID that precedes the @
      - unless: cloud != 'aws'
      - when: not fits(config.aws.accountId, '\d{12}')
        at: [config.aws.accountId]
        says: has the AWS accountId ${show(config.aws.accountId)}; give all 12 digits
      - when: not config.aws.region in ['us-east-1', 'us-east-2']
        at: [config.aws.region]
        says: cannot reach AWS Health in ${config.aws.region}; only clusters in us-east-1 and us-east-2 can be watched
      # The chart adds 45 characters to the cluster's name, and IAM takes 64.
      - when: >-
          not kindOf(role) in ['absent', 'null', 'string'] or fits(role, 'arn:.*')
          or not (fits(role, '([!-.0-~][!-~]{0,509}/)?[-\w+=,.@]{1,64}') if role
          else fits(config.clusterName, '[-\w+=,.@]{1,19}'))
        at: [role, config.clusterName]
        says: would assume no valid IAM role; set configToml.aws.iamRoleName to a role's path and name

  CheckNVSentinelMongoDBCoherent:
    blocks: true
    data:
      subject: CN=mongo-user-client,OU=DGXC,O=Nvidia,L=SantaClara,ST=California,C=US
      grants: [{name: readWrite, db: HealthEventsDatabase}, {name: nvsentinelTTLIndex, db: admin}]
    terms:
      percona: shipped['psmdb-operator']
      client: "[user for user in values.users if user.name == data.subject and user.db == '$external'][0]"
      minor: minorOf(percona.values.image.tag)
    rules:
      - {<<: *guard, each: "['tls.mode', 'users', 'roles', 'sharding.enabled', 'crVersion', 'initImage.tag']"}
      - {<<: *guard, each: "['image.tag', 'watchAllNamespaces', 'disableTelemetry']", when: "isDynamic(percona, item)"}
      - each: "['nvsentinel', 'psmdb-operator']"
        when: not shipped[item]
        says: is of no use without ${item}; ship that too, or leave both out
      - when: values.tls.mode != 'requireTLS' or values.sharding.enabled != false
        at: [values.tls.mode if values.tls.mode != 'requireTLS' else values.sharding.enabled]
        says: is no store that NVSentinel can use; set tls.mode to requireTLS, and sharding.enabled to false
      - each: data.grants
        when: not item in [pick(role, ['name', 'db']) for role in client.roles]
        at: [client, values.users]
        says: keeps NVSentinel out; give the $external user ${data.subject} the role ${item.name} of ${item.db}
      - when: >-
          not [privilege for role in values.roles if role.role == 'nvsentinelTTLIndex' and role.db == 'admin'
          for privilege in role.privileges
          if privilege.resource.db == 'HealthEventsDatabase' and 'collMod' in privilege.actions]
        at: [values.roles]
        says: lets no event expire; define the role nvsentinelTTLIndex of admin, with collMod on HealthEventsDatabase
      - when: percona.values.watchAllNamespaces != false or percona.values.disableTelemetry != true
        at: [percona.values.watchAllNamespaces or percona.values.disableTelemetry]
        says: needs a psmdb-operator that keeps to itself; set its watchAllNamespaces false and disableTelemetry true
      - each: "['crVersion', 'initImage.tag']"
        when: not minor or minorOf(valueAt(values, item)) != minor
        at: ["valueAt(values, item)"]
        says: >-
          has ${show(valueAt(values, item))} at ${item}, but psmdb-operator's image.tag is
          ${show(percona.values.image.tag)}; give both one minor version

  CheckNVSentinelDatastorePrerequisites:
    blocks: true
    terms:
      namesStorageClass: isText(values.replsets.rs0.volumeSpec.pvc.storageClassName)
      state: recipe.metadata.perconaOperatorState
    rules:
      - *known-storage-state
      - *default-storage-class
      - when: breaks(state, '|absent|aicr-owned|api-detected')
        at: [state]
        says: >-
          would replace the CRDs of another Percona operator, as the snapshot's state is ${show(state)}; remove that
          one, or take a snapshot that rules it out
      - when: not state in ['absent', 'aicr-owned']
        says: takes over the CRDs of psmdb.percona.com, and no snapshot rules out another operator; see that none runs
        code: host-assumption
        blocks: false
      - *one-default-storage-class

  CheckNKTPExportersHaveBackend:
    unless: "coalesced(values['otel-lgtm'], {enabled: true}).enabled and not isDynamic(self, 'otel-lgtm.enabled')"
    rules:
      - each: >-
          [collector + '.otelcol.config.exporters.otlp_grpc.endpoint'
          for collector in ['gateway_metrics', 'gateway_logs', 'gateway_traces', 'watchdog', 'watchdog.sidecar']]
        when: isBlank(valueAt(values, item)) and not isDynamic(self, item)
        at: ["values['otel-lgtm']"]
        says: would export to otel-lgtm, which may be off; keep that on, or --set ${item} to your backend
        code: flag-missing
        blocks: true

  CheckRDMANamespaceModeCoherent:
    unless: kindOf(values.rdmaCni) != 'map'
    rules:
      - when: recipe.metadata.rdmaNamespaceMode == ('shared' if chainsRdmaCni else 'exclusive')
        at: [values.rdmaCni]
        says: >-
          leaves pods without RDMA on nodes in ${recipe.metadata.rdmaNamespaceMode} mode; set rdmaCni.enabled to
          ${not chainsRdmaCni}

  CheckRDMANamespaceModeEvidence:
    unless: kindOf(values.rdmaCni) != 'map'
    rules:
      - when: not recipe.metadata.rdmaNamespaceMode in ['shared', 'exclusive']
        at: [values.rdmaCni]
        says: >-
          needs nodes whose RDMA namespace mode is ${'exclusive' if chainsRdmaCni else 'shared'}; resolve the recipe from
          a snapshot to have that checked
        code: host-assumption

  CheckMariaDBOperatorOwnershipCoherence:
    unless: recipe.configuration.slurm.accounting.mode != 'aicr-provided'
    terms:
      state: recipe.metadata.mariaDBOperatorState
    rules:
      - when: breaks(state, '|absent|api-detected')
        at: [state]
        says: >-
          may compete with a MariaDB of the cluster, as the snapshot's state is ${show(state)}; resolve with
          --slurm-accounting-mode customer-managed, or take a snapshot that rules one out
        blocks: true
      - when: state != 'absent'
        says: installs a MariaDB operator, and no snapshot rules out another; see that none runs
        code: host-assumption
