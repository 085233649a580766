# NVIDIA's network operator: a driver and plugins on the nodes where NFD found a Mellanox NIC.
apiVersion: aicr-harness/v1
kind: OperatorModel
name: network-operator
checked:
  network-operator: {run: ["26.1.1"]}
operator: {kind: Deployment, names: [network-operator, "*/network-operator"]}
passive:
  mellanox.com: [HostDeviceNetwork, IPoIBNetwork, MacvlanNetwork]
advice:
  network.nvidia.com/operator.mofed.wait: >-
    the network operator sets it where its driver runs, or on every node with such a NIC if it has no driver
  rdma/*: name the resource in the rdmaSharedDevicePlugin.config of the NicClusterPolicy
rules:
  - for: {group: mellanox.com, kind: NicClusterPolicy}
    let:
      nic: {feature.node.kubernetes.io/pci-15b3.present: "true"}
      driven: {network.nvidia.com/operator.mofed.wait: "false"}
      id: feature.node.kubernetes.io/system-os_release.ID
      release: feature.node.kubernetes.io/system-os_release.VERSION_ID
      nicNodes: ${[node for node in nodes if hasLabels(node.labels, nic)]}
      kernel: ${pick(nicNodes[0].labels, ['feature.node.kubernetes.io/kernel-version.full'])}
      # One for each OS. The real name also holds a hash of the kernel's version.
      drivers: >-
        ${[{name: 'mofed-' + os[id] + os[release] + '-ds', part: spec.ofedDriver, selects: nic + os + kernel,
            critical: true, gives: ['mofed'], realName: 'mofed-' + os[id] + os[release] + '-*-ds',
            tagEnd: '-' + os[id] + os[release] + '-' + nicNodes[0].labels['kubernetes.io/arch']}
           for os in unique([pick(node.labels, [id, release]) for node in nicNodes]) if os]}
      others:
        - name: rdma-shared-dp-ds
          part: ${spec.rdmaSharedDevicePlugin}
          selects: ${nic + driven}
          critical: true
          resources: ${fromYaml(spec.rdmaSharedDevicePlugin.config).configList}
        - name: network-operator-sriov-device-plugin
          part: ${spec.sriovDevicePlugin}
          selects: ${nic + driven}
          critical: true
        - {name: doca-telemetry-service, part: "${spec.docaTelemetryService}", selects: "${nic + driven}"}
        - name: nic-configuration-daemon
          part: ${spec.nicConfigurationOperator}
          selects: ${driven}
          critical: true
        - {name: spectrum-x-flowcontroller, part: "${spec.spectrumXOperator}", selects: "${nic}"}
        - {name: nic-feature-discovery-ds, part: "${spec.nicFeatureDiscovery}"}
        - {name: nv-ipam-node, part: "${spec.nvIpam}"}
        - {name: kube-multus-ds, part: "${spec.secondaryNetwork.multus}", critical: true}
        - {name: cni-plugins-ds, part: "${spec.secondaryNetwork.cniPlugins}"}
        - {name: kube-ipoib-cni-ds, part: "${spec.secondaryNetwork.ipoib}"}
      controllers:
        - {name: nv-ipam-controller, part: "${spec.nvIpam}", replicas: 2}
        - {name: ib-kubernetes, part: "${spec.ibKubernetes}"}
        - {name: nic-configuration-operator, part: "${spec.nicConfigurationOperator}"}
      gpuToleration: {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
    complain:
      - when: self.metadata.name != 'nic-cluster-policy'
        what: is ignored, because the operator reads only the policy named nic-cluster-policy
        advice: rename it
        at: metadata.name
        stops: true
      - when: >-
          (spec.ofedDriver or spec.rdmaSharedDevicePlugin) and not nicNodes
          and [node for node in nodes if '15b3' in node.hardware.pci]
        what: finds no node with a Mellanox NIC, so its driver and plugins run nowhere
        advice: add a NodeFeatureRule that sets pci-15b3.present, as nfd.deployNodeFeatureRules does
    make:
      - each: drivers + others
        let:
          operand: ${item}
        when: item.part
        workload:
          kind: DaemonSet
          name: ${item.name}
          pod:
            nodeSelector: ${item.selects}
            affinity: "${{nodeAffinity: spec.nodeAffinity} if spec.nodeAffinity}"
            tolerations: ${spec.tolerations + [gpuToleration]}
            priorityClassName: ${'system-node-critical' if item.critical}
            containers:
              - name: main
                image: ${(image(item.part) or 'nvcr.io/nvidia/mellanox/' + item.name) + (item.tagEnd or '')}
        # Those with no selector serve the GPU nodes too, and a system node's taint may rightly keep them off it.
        belongs: ${'selected' if item.selects or spec.nodeAffinity else 'anywhere'}
        realName: ${item.realName}
        selectorPath: spec.nodeAffinity
        tolerationsPath: spec.tolerations
        nodes:
          - when: operand.gives
            gives: ${operand.gives}
            labels: ${driven}
          - each: operand.resources
            allocatable:
              ${item.resourcePrefix or 'rdma'}/${item.resourceName}: ${item.rdmaHcaMax}
      - each: controllers
        when: item.part
        workload:
          kind: Deployment
          name: ${item.name}
          replicas: ${item.replicas}
          pod:
            affinity: "${{nodeAffinity: spec.deploymentNodeAffinity} if spec.deploymentNodeAffinity}"
            tolerations: >-
              ${[{key: 'node-role.kubernetes.io/' + role, operator: 'Exists', effect: 'NoSchedule'}
                 for role in ['master', 'control-plane']] + [gpuToleration] + spec.deploymentTolerations}
            priorityClassName: system-cluster-critical
            containers: [{name: main, image: "${image(item.part) or 'nvcr.io/nvidia/mellanox/' + item.name}"}]
        selectorPath: spec.deploymentNodeAffinity
        tolerationsPath: spec.deploymentTolerations
    nodes:
      - when: not spec.ofedDriver and hasLabels(node.labels, nic)
        labels: ${driven}
    status:
      state: ${'ready' if ready else 'notReady'}
