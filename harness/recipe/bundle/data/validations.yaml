# A function reports its first rule whose `when` holds, and nothing if its `unless` does.
#   says    The message after the component's name.
#   at      The values to blame. If the tree writes none of them, it is the registry's item.
#   code    validation-failed if left out.
#   blocks  An error whatever severity the registry gives.
#
# Expressions are as in docs/operators.md, over these variables:
#   self, shipped  The component, and all those in the bundle by name. Each has its final `values`, `ref` and `registry`.
#   declared       The names of the recipe's components, shipped or not.
#   recipe, flags  The recipe, and the arguments of each bundle flag.
# They can also call:
#   isDynamic(component, paths)  --dynamic names one of the paths, or one above or below.
#   fits(items, pattern)         Some item matches the whole pattern. `breaks` says that some text does not.
#   rendersSubchart(values, key), valueAt(values, path), isBlank(a), isPatternList(text), show(a)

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

# These run for the component whatever the registry says.
always:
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
      - when: not (kindOf(values.driver) in ['absent', 'map'] and kindOf(values.driver.enabled) in ['absent', 'boolean'])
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
        says: installs the driver into ${show(installDir)}, but DRA's nvidiaDriverRoot is ${show(draRoot)}; make them agree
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
      - when: labelUnread and isDynamic(self, ['global.metadataCollector.enabled', 'global.syslogHealthMonitor.enabled'])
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
