# NFD: a worker inspects its node, and the master writes what it found as labels.
apiVersion: aicr-harness/v1
kind: OperatorModel
name: node-feature-discovery
checked:
  node-feature-discovery: {read: ["0.19.0"]}
operator: {kind: Deployment, names: [nfd-master, "*node-feature-discovery-master"]}
passive:
  nfd.k8s-sigs.io: ["*"]
advice:
  feature.node.kubernetes.io/*: >-
    NFD sets this label only where its worker runs, for the PCI classes and fields in the worker's configuration or
    by a rule of its `sources.custom` or of a NodeFeatureRule
rules:
  - for: {kind: DaemonSet, names: [nfd-worker, "*node-feature-discovery-worker"]}
    let:
      mounted: ${[volume.configMap.name for volume in spec.template.spec.volumes]}
      config: >-
        ${[fromYaml(map.data[key]) for map in objects.ConfigMap if map.metadata.name in mounted
           and map.metadata.namespace == self.metadata.namespace for key in keys(map.data)][0]}
      listed: ${config.core.labelSources or config.core.sources or ['all']}
      sources: >-
        ${[source for source in ['pci', 'system', 'kernel', 'custom']
           if ('all' in listed or source in listed) and not ('-' + source) in listed]}
      classes: ${[lower(class) + '*' for class in config.sources.pci.deviceClassWhitelist or ['03', '0b40', '12']]}
      fields: >-
        ${[field for field in ['class', 'vendor', 'device'] if field in config.sources.pci.deviceLabelFields]
          or ['class', 'vendor']}
      # A node's profile gives only the vendor. These stand for its GPUs and its NICs.
      devices:
        10de: {vendor: 10de, class: "0302", device: "2330"}
        15b3: {vendor: 15b3, class: "0207", device: "1021"}
      rules: >-
        ${[rule for resource in objects.NodeFeatureRule for rule in resource.spec.rules]
          + (config.sources.custom if 'custom' in sources)}
      # Those that ask only for a PCI vendor and class are followed. Any device number matches.
      pciRules: >-
        ${[{labels: rule.labels, wants: match.matchFeatures[0].matchExpressions}
           for rule in rules for match in ([rule] if not rule.matchAny else rule.matchAny if not rule.matchFeatures)
           if [term.feature for term in match.matchFeatures] == ['pci.device']]}
    nodes:
      - each: "[devices[vendor] for vendor in node.hardware.pci]"
        when: ('pci' in sources) and matches(item.class, classes)
        labels:
          feature.node.kubernetes.io/pci-${join([item[field] for field in fields], '_')}.present: "true"
      - when: ('system' in sources)
        labels:
          feature.node.kubernetes.io/system-os_release.ID: ${node.hardware.os.id}
          feature.node.kubernetes.io/system-os_release.VERSION_ID: ${node.hardware.os.version}
          feature.node.kubernetes.io/system-os_release.VERSION_ID.major: >-
            ${split(node.hardware.os.version, '.')[0] if node.hardware.os.version}
      - when: ('kernel' in sources) and node.info.kernelVersion
        labels:
          feature.node.kubernetes.io/kernel-version.full: ${node.info.kernelVersion}
      - each: >-
          [{key: key, value: rule.labels[key]} for rule in pciRules for vendor in node.hardware.pci
           if vendor in (rule.wants.vendor.value or rule.wants.vendor or [vendor])
           and devices[vendor].class in (rule.wants.class.value or [devices[vendor].class])
           for key in keys(rule.labels)]
        labels:
          ${'' if '/' in item.key else 'feature.node.kubernetes.io/'}${item.key}: ${item.value}
# The worker reads its node's hardware, and so never runs. Its first work is what a worker would send.
live:
  work:
    - let:
        label: feature.node.kubernetes.io/first-work-${namespace}
      what: a feature for NFD's master
      objects:
        - apiVersion: nfd.k8s-sigs.io/v1alpha1
          kind: NodeFeature
          metadata:
            name: first-work
            namespace: ${namespace}
            labels: {nfd.node.kubernetes.io/node-name: "${nodes[0].name}"}
          spec:
            labels: {"${label}": "true"}
      done: ${nodes[0].labels[label]}
