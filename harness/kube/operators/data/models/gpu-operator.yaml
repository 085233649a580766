# The GPU operator: it labels the nodes on which NFD found a GPU, and its operands select those labels.
apiVersion: aicr-harness/v1
kind: OperatorModel
name: gpu-operator
checked:
  gpu-operator: {run: [v26.3.2, v26.7.0]}
operator: {kind: Deployment, names: [gpu-operator, "*/gpu-operator"]}
live:
  # It takes each step of a driver's upgrade only at its next round, two minutes later.
  hasSlowTimer: true
advice:
  driver: set driver.enabled for the GPU operator, or say in the node's profile that its provider supplies the driver
  toolkit: set toolkit.enabled for the GPU operator, or say in the node's profile that its provider supplies the toolkit
  mofed: install the network operator's ofedDriver, or set driver.rdma.useHostMofed, or switch driver.rdma off
  nvidia.com/gpu: set devicePlugin.enabled for the GPU operator, or let the DRA driver hand out GPUs
  nvidia.com/gpu.present: the GPU operator sets this label where NFD has found a GPU, so NFD's worker must run there
  RuntimeClass nvidia*: >-
    the GPU operator makes the class that its operator.runtimeClass names, and none with cdi.nriPluginEnabled
rules:
  - for: {group: nvidia.com, kind: ClusterPolicy}
    let:
      nfd: feature.node.kubernetes.io/
      gpuNodes: >-
        ${[node for node in nodes if 'true' in [node.labels[nfd + 'pci-' + device + '.present']
           for device in ['10de', '0302_10de', '0300_10de']]]}
      gpuNodeNames: ${[node.name for node in gpuNodes]}
      os: ${gpuNodes[0].labels[nfd + 'system-os_release.ID']}${gpuNodes[0].labels[nfd + 'system-os_release.VERSION_ID']}
      cdi: ${spec.cdi.enabled != false}
      nri: ${spec.cdi.nriPluginEnabled}
      runtimeClass: ${spec.operator.runtimeClass or 'nvidia'}
      usesRuntimeClass: ${not nri and (cdi or not matches(gpuNodes[0].info.containerRuntimeVersion, ['cri-o*']))}
      sandbox: ${spec.sandboxWorkloads.enabled}
      kata: ${spec.sandboxWorkloads.mode == 'kata'}
      defaultWorkload: ${sandbox and spec.sandboxWorkloads.defaultWorkload or 'container'}
      ownDriver: ${spec.driver.enabled != false and not spec.driver.useNvidiaDriverCRD}
      kernel: ${gpuNodes[0].labels[nfd + 'kernel-version.full'] if spec.driver.usePrecompiled}
      driverImage: ${image(spec.driver) or 'nvcr.io/nvidia/driver:default'}
      migConfig: ${spec.migManager.config.name or 'default-mig-parted-config'}
      pluginConfig: ${spec.devicePlugin.config.name}
      sharesByMps: >-
        ${count([map for map in objects.ConfigMap if map.metadata.name == pluginConfig
                 and fromYaml(map.data[spec.devicePlugin.config.default]).sharing.mps]) != 0}
      # The `nvidia.com/gpu.deploy.*` labels that a node gets for each kind of workload.
      deploy:
        container: [driver, gpu-feature-discovery, container-toolkit, device-plugin, dcgm, dcgm-exporter,
                    node-status-exporter, operator-validator]
        vm-passthrough: ["${'kata-' if kata}sandbox-device-plugin", sandbox-validator, vfio-manager, kata-manager,
                         cc-manager]
        vm-vgpu: [sandbox-device-plugin, vgpu-manager, vgpu-device-manager, sandbox-validator, cc-manager]
      # `label` is the one that it selects, and `part` its section of the ClusterPolicy.
      operands:
        - name: nvidia-driver-daemonset${'-' + kernel + '-' + os if kernel}
          app: nvidia-driver-daemonset
          label: driver
          enabled: ${ownDriver}
          image: ${driverImage}${'-' + kernel if kernel}${'' if 'sha256:' in driverImage else '-' + os}
          selects: "${{'feature.node.kubernetes.io/kernel-version.full': kernel}}"
          own: [nvidia-driver-startup-probe]
          mounts: >-
            ${[spec.driver.kernelModuleConfig.name, spec.driver.repoConfig.configMapName,
               spec.driver.certConfig.name]}
          gives: [driver]
        - name: nvidia-container-toolkit-daemonset
          label: container-toolkit
          part: toolkit
          enabled: ${spec.toolkit.enabled != false}
          own: [nvidia-container-toolkit-entrypoint]
          needs: [driver]
          gives: [toolkit]
        - name: nvidia-operator-validator
          label: operator-validator
          part: validator
          enabled: true
          usesGpus: true
        - name: nvidia-device-plugin-daemonset
          label: device-plugin
          part: devicePlugin
          enabled: ${spec.devicePlugin.enabled != false}
          usesGpus: true
          own: [nvidia-device-plugin-entrypoint]
          mounts: ${[pluginConfig]}
          gives: [device-plugin]
        - name: nvidia-device-plugin-mps-control-daemon
          label: device-plugin
          part: devicePlugin
          enabled: ${spec.devicePlugin.enabled != false}
          usesGpus: true
          selects: {nvidia.com/mps.capable: "true"}
          mounts: ${[pluginConfig]}
          optional: true
        - name: nvidia-dcgm
          label: dcgm
          image: ${image(spec.dcgm) or 'nvcr.io/nvidia/cloud-native/dcgm:4.default'}
          enabled: ${spec.dcgm.enabled != false}
          usesGpus: true
          port: 5555
        - name: nvidia-dcgm-exporter
          label: dcgm-exporter
          part: dcgmExporter
          enabled: ${spec.dcgmExporter.enabled != false}
          usesGpus: true
          mounts: ${[spec.dcgmExporter.config.name]}
          port: 9400
        - name: gpu-feature-discovery
          label: gpu-feature-discovery
          part: gfd
          enabled: ${spec.gfd.enabled != false}
          usesGpus: true
          mounts: ${[pluginConfig]}
        - name: nvidia-mig-manager
          label: mig-manager
          part: migManager
          enabled: ${spec.migManager.enabled != false}
          usesGpus: true
          own: >-
            ${['nvidia-mig-manager-entrypoint',
               'default-mig-parted-config' if migConfig == 'default-mig-parted-config',
               'default-gpu-clients' if not spec.migManager.gpuClientsConfig.name]}
          mounts: ${[migConfig, spec.migManager.gpuClientsConfig.name]}
        - name: nvidia-node-status-exporter
          label: node-status-exporter
          part: nodeStatusExporter
          enabled: ${spec.nodeStatusExporter.enabled}
        - name: nvidia-vgpu-manager-daemonset
          label: vgpu-manager
          image: ${image(spec.vgpuManager)}-${os}
          enabled: ${sandbox and spec.vgpuManager.enabled and not spec.driver.useNvidiaDriverCRD}
        - name: nvidia-vgpu-device-manager
          label: vgpu-device-manager
          part: vgpuDeviceManager
          enabled: ${sandbox and spec.vgpuDeviceManager.enabled}
          own: ${['default-vgpu-devices-config' if not spec.vgpuDeviceManager.config.name]}
          mounts: ${[spec.vgpuDeviceManager.config.name]}
        - {name: nvidia-sandbox-validator, label: sandbox-validator, part: validator, enabled: "${sandbox}"}
        - name: nvidia-vfio-manager
          label: vfio-manager
          part: vfioManager
          enabled: ${sandbox and spec.vfioManager.enabled}
        - name: nvidia-sandbox-device-plugin-daemonset
          label: sandbox-device-plugin
          part: sandboxDevicePlugin
          enabled: ${sandbox and spec.sandboxDevicePlugin.enabled and not kata}
        - name: nvidia-kata-sandbox-device-plugin-daemonset
          label: kata-sandbox-device-plugin
          part: kataSandboxDevicePlugin
          enabled: ${sandbox and spec.kataSandboxDevicePlugin.enabled and kata}
        - name: nvidia-kata-manager
          label: kata-manager
          part: kataManager
          enabled: ${sandbox and spec.kataManager.enabled and not atLeast(version, '26.7')}
          own: [nvidia-kata-manager-entrypoint, nvidia-kata-manager-config]
        - name: nvidia-cc-manager
          label: cc-manager
          part: ccManager
          enabled: ${sandbox and spec.ccManager.enabled and kata}
      enabled: ${[operand for operand in operands if operand.enabled]}
      configMaps: ${[map.metadata.name for map in objects.ConfigMap if map.metadata.namespace == namespace]}
    complain:
      - when: nri and not cdi
        what: is refused, because it switches the NRI plugin on and CDI off
        advice: set cdi.enabled, or switch cdi.nriPluginEnabled off
        at: spec.cdi.nriPluginEnabled
        stops: true
      - when: nri and spec.toolkit.enabled == false and atLeast(version, '26.7')
        what: is refused, because it switches the NRI plugin on and the toolkit off
        advice: set toolkit.enabled, or switch cdi.nriPluginEnabled off
        at: spec.cdi.nriPluginEnabled
        stops: true
      - each: "['gds', 'gdrcopy']"
        when: ownDriver and spec.driver.usePrecompiled and spec[item].enabled
        what: is refused, because ${item} does not work with a precompiled driver
        advice: switch ${item} or driver.usePrecompiled off
        at: spec.${item}.enabled
        stops: true
      - when: not gpuNodes and [node for node in nodes if node.hardware.gpu]
        what: finds no GPU node, so it makes no operand and still says `ready`
        advice: >-
          the operator goes by NFD's label pci-10de.present or pci-0302_10de.present, so install NFD and let its worker
          reach the GPU nodes
      - each: >-
          [['driver', 'kernelModuleConfig'], ['devicePlugin', 'config'], ['dcgmExporter', 'config'],
           ['migManager', 'config']]
        let:
          name: ${spec[item[0]][item[1]].name}
        when: name and name in [name for operand in enabled for name in operand.mounts] and not name in configMaps
        what: names the ConfigMap ${name}, which nothing makes in ${namespace}, so the pods that mount it never start
        advice: add the ConfigMap to the component's manifests, or take its name out
        at: spec.${item[0]}.${item[1]}.name
    make:
      - each: "[] if nri else [runtimeClass] + (['nvidia-cdi', 'nvidia-legacy'] if cdi)"
        object: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: "${item}"}, handler: "${item}"}
      - each: "[name for operand in enabled for name in operand.own]"
        object: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${item}", namespace: "${namespace}"}}
      - each: enabled
        when: item.port
        object:
          apiVersion: v1
          kind: Service
          metadata: {name: "${item.name}", namespace: "${namespace}", labels: {app: "${item.name}"}}
          spec: {selector: {app: "${item.name}"}, ports: [{port: "${item.port}"}]}
      - when: spec.dcgmExporter.enabled != false and spec.dcgmExporter.serviceMonitor.enabled
        object:
          apiVersion: monitoring.coreos.com/v1
          kind: ServiceMonitor
          metadata: {name: nvidia-dcgm-exporter, namespace: "${namespace}"}
          spec: {selector: {matchLabels: {app: nvidia-dcgm-exporter}}, endpoints: [{port: gpu-metrics}]}
      - each: enabled if gpuNodes
        let:
          deployed:
            nvidia.com/gpu.deploy.${item.label}: "true"
        workload:
          kind: DaemonSet
          name: ${item.name}
          labels: {app: "${item.app}", app.kubernetes.io/managed-by: gpu-operator}
          pod:
            nodeSelector: ${deployed + item.selects}
            tolerations: >-
              ${spec.daemonsets.tolerations or [{key: 'nvidia.com/gpu', operator: 'Exists', effect: 'NoSchedule'}]}
            priorityClassName: ${spec.daemonsets.priorityClassName or 'system-node-critical'}
            runtimeClassName: ${runtimeClass if item.usesGpus and usesRuntimeClass}
            containers:
              - name: main
                image: ${item.image or image(spec[item.part]) or 'nvcr.io/nvidia/' + item.label + ':default'}
            volumes: "${[{name: name, configMap: {name: name}} for name in unique(item.own + item.mounts) if name]}"
        belongs: ${'gpu-nodes' if not sandbox and not item.optional and item.label in deploy.container else 'selected'}
        tolerationsPath: spec.daemonsets.tolerations
        nodes:
          - let:
              # The operator looks for the network driver only where the node has such a NIC.
              waitsForMofed: >-
                ${item.label == 'driver' and spec.driver.rdma.enabled and not spec.driver.rdma.useHostMofed
                  and '15b3' in node.hardware.pci}
            needs: ${['driver', 'toolkit'] if item.usesGpus else ['mofed'] if waitsForMofed else item.needs}
            gives: ${item.gives}
            labels:
              nvidia.com/gpu-driver-upgrade-state: >-
                ${'upgrade-done' if item.label == 'driver' and not sandbox
                  and spec.driver.upgradePolicy.autoUpgrade != false}
          - when: item.label == 'gpu-feature-discovery' and node.hardware.gpu
            needs: [driver, toolkit]
            labels:
              nvidia.com/gpu.product: ${node.hardware.gpu.product}
              nvidia.com/gpu.count: ${node.hardware.gpu.count}
              nvidia.com/gpu.memory: ${node.hardware.gpu.memory}
              nvidia.com/mig.strategy: ${spec.mig.strategy}
              nvidia.com/mig.capable: >-
                ${matches(node.hardware.gpu.product,
                          ['*A100*', '*A30*', '*H100*', '*H20*', '*B200*', '*B300*', '*VR200*', '*RTX-PRO-6000*'])}
              nvidia.com/mps.capable: ${sharesByMps}
    nodes:
      - when: node.name in gpuNodeNames
        labels: {nvidia.com/gpu.present: "true"}
      - each: >-
          deploy[sandbox and node.labels['nvidia.com/gpu.workload.config'] or defaultWorkload]
          + (['client'] if atLeast(version, '26.7'))
          if node.name in gpuNodeNames and node.labels['nvidia.com/gpu.deploy.operands'] != 'false'
        defaultLabels:
          nvidia.com/gpu.deploy.${item}: "true"
      - let:
          capable: ${node.labels['nvidia.com/mig.capable']}
          product: ${lower(node.labels['nvidia.com/gpu.product'])}
        when: >-
          node.name in gpuNodeNames
          and (capable == 'true' if capable else matches(product, ['*h100*', '*a100*', '*a30*']))
        defaultLabels:
          nvidia.com/gpu.deploy.mig-manager: ${'true' if node.labels['nvidia.com/gpu.deploy.operator-validator']}
          nvidia.com/mig.config: >-
            ${'all-disabled' if spec.migManager.enabled != false and spec.migManager.config.default == 'all-disabled'}
    status:
      namespace: ${namespace}
      state: ${'ready' if ready else 'notReady'}
      conditions:
        - {type: Ready, status: "${'True' if ready else 'False'}"}
        - {type: Error, status: "${'False' if ready else 'True'}"}

  # One DaemonSet for each OS among the nodes that it selects. The real name ends in a hash of the resource's UID.
  - for: {group: nvidia.com, kind: NVIDIADriver}
    let:
      id: feature.node.kubernetes.io/system-os_release.ID
      release: feature.node.kubernetes.io/system-os_release.VERSION_ID
      selector: "${{'nvidia.com/gpu.present': 'true'} + spec.nodeSelector}"
      rivals: >-
        ${[other.spec.nodeSelector or {} for other in objects.NVIDIADriver if other != self and not other.spec.default]}
      selected: ${[node for node in nodes if hasLabels(node.labels, selector) and node.labels[id]]}
      contested: ${[node.name for node in selected for rival in rivals if hasLabels(node.labels, rival)]}
      owned: ${[node for node in selected if not node.name in contested]}
      ownerLabel: ${'nvidia.com/gpu-operator.driver.owner' if atLeast(version, '26.7')}
      forVms: ${spec.driverType == 'vgpu-host-manager'}
      deployed:
        nvidia.com/gpu.deploy.${'vgpu-manager' if forVms else 'driver'}: "true"
        ${ownerLabel}: ${self.metadata.name}
    complain:
      - when: not objects.GPUCluster and not objects.ClusterPolicy[0].spec.driver.useNvidiaDriverCRD
        what: is ignored, because no ClusterPolicy hands the driver over to it
        advice: set driver.nvidiaDriverCRD.enabled for the GPU operator, or take this resource out
        stops: true
      - when: contested and not spec.default
        what: selects ${contested[0]}, as another NVIDIADriver does, so the operator refuses it
        advice: give each NVIDIADriver a nodeSelector that no other one meets
        at: spec.nodeSelector
        stops: true
      - when: spec.usePrecompiled and (spec.gds.enabled or spec.gdrcopy.enabled)
        what: is refused, because gds and gdrcopy do not work with a precompiled driver
        advice: switch them or usePrecompiled off
        at: spec.usePrecompiled
        stops: true
    make:
      - object:
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: nvidia-driver-startup-probe, namespace: "${namespace}"}
      - each: unique([pick(node.labels, [id, release]) for node in owned])
        workload:
          kind: DaemonSet
          name: nvidia-${spec.driverType or 'gpu'}-driver-${item[id]}${item[release]}-${self.metadata.name}
          labels: {app.kubernetes.io/component: nvidia-driver, app.kubernetes.io/managed-by: gpu-operator}
          pod:
            nodeSelector: ${selector + item + deployed}
            tolerations: "${[{key: 'nvidia.com/gpu', operator: 'Exists', effect: 'NoSchedule'}] + spec.tolerations}"
            priorityClassName: ${spec.priorityClassName or 'system-node-critical'}
            containers:
              - name: main
                image: ${image(spec) or 'nvcr.io/nvidia/driver:default'}-${item[id]}${item[release]}
            volumes: >-
              ${[{name: name, configMap: {name: name}}
                 for name in ['nvidia-driver-startup-probe', spec.kernelModuleConfig.name] if name]}
        belongs: selected
        realName: nvidia-${spec.driverType or 'gpu'}-driver-${item[id]}${item[release]}-*
        selectorPath: spec.nodeSelector
        tolerationsPath: spec.tolerations
        nodes:
          - gives: ${[] if forVms else ['driver']}
            labels:
              nvidia.com/gpu-driver-upgrade-state: >-
                ${'upgrade-done' if not forVms and not objects.ClusterPolicy[0].spec.sandboxWorkloads.enabled
                  and (spec.upgradePolicy or objects.ClusterPolicy[0].spec.driver.upgradePolicy).autoUpgrade != false}
    nodes:
      - when: ownerLabel and node.name in [one.name for one in owned]
        labels:
          ${ownerLabel}: ${self.metadata.name}
    status:
      namespace: ${namespace}
      state: ready

  # From v26.7, in place of a ClusterPolicy: GPUs through DRA. dra-driver takes over from its kubelet plugin.
  - for: {group: nvidia.com, kind: GPUCluster}
    let:
      gpuNodeNames: >-
        ${[node.name for node in nodes
           if 'true' in [node.labels['feature.node.kubernetes.io/pci-' + device + '.present']
           for device in ['10de', '0302_10de', '0300_10de']]]}
      operands:
        - {name: nvidia-dra-driver-kubelet-plugin, label: dra-driver, enabled: true, container: gpus}
        - {name: nvidia-dra-validator, label: dra-validator, enabled: true}
        - {name: nvidia-dcgm-dra, label: dcgm-dra, enabled: "${spec.dcgm.enabled}"}
        - {name: nvidia-dcgm-exporter-dra, label: dcgm-exporter-dra, enabled: "${spec.dcgmExporter.enabled}"}
    make:
      - object:
          apiVersion: resource.k8s.io/v1
          kind: DeviceClass
          metadata: {name: gpu.nvidia.com}
          spec:
            selectors:
              - cel: {expression: "device.driver == 'gpu.nvidia.com'"}
      - each: operands
        when: item.enabled
        workload:
          kind: DaemonSet
          name: ${item.name}
          pod:
            nodeSelector:
              nvidia.com/gpu.deploy.${item.label}: "true"
            tolerations: ${spec.daemonsets.tolerations}
            priorityClassName: ${item.container and spec.daemonsets.priorityClassName or 'system-node-critical'}
            containers:
              - {name: "${item.container or 'main'}", image: "nvcr.io/nvidia/${item.label}:default"}
        belongs: gpu-nodes
        tolerationsPath: spec.daemonsets.tolerations
      - when: spec.draDriver.computeDomains.enabled
        workload:
          kind: Deployment
          name: nvidia-dra-driver-controller
          pod:
            tolerations: >-
              ${[{key: 'node-role.kubernetes.io/' + role, operator: 'Exists', effect: 'NoSchedule'}
                 for role in ['control-plane', 'master']]
                + [{key: 'CriticalAddonsOnly', operator: 'Exists'}] + spec.daemonsets.tolerations}
            affinity:
              nodeAffinity:
                preferredDuringSchedulingIgnoredDuringExecution:
                  - weight: 100
                    preference: {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
            priorityClassName: ${spec.daemonsets.priorityClassName or 'system-node-critical'}
            containers: [{name: compute-domain, image: "nvcr.io/nvidia/dra-driver:default"}]
        tolerationsPath: spec.daemonsets.tolerations
    nodes:
      - each: "['driver'] + [operand.label for operand in operands] if node.name in gpuNodeNames"
        defaultLabels:
          nvidia.com/gpu.present: "true"
          nvidia.com/gpu.deploy.${item}: "true"
    status:
      namespace: ${namespace}
      state: ${'ready' if ready else 'notReady'}
