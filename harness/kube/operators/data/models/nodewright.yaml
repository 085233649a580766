# Nodewright (once Skyhook): it runs each package as a pod on every node that the resource selects.
apiVersion: aicr-harness/v1
kind: OperatorModel
name: nodewright
checked:
  nodewright: {read: [v0.15.1]}
operator:
  kind: Deployment
  names: [nodewright, "skyhook-operator*", "nodewright*controller-manager",
          "*/skyhook/operator", "*/nodewright/operator"]
passive:
  skyhook.nvidia.com: [DeploymentPolicy]
  nodewright.nvidia.com: [DeploymentPolicy]
rules:
  - &packages
    for: {group: skyhook.nvidia.com, kind: Skyhook}
    let:
      selector: ${spec.nodeSelectors}
      taint: >-
        ${[variable.value for container in operator.spec.template.spec.containers for variable in container.env
           if variable.name == 'RUNTIME_REQUIRED_TAINT'][0] or split(self.apiVersion, '/')[0]}
      selected: ${[node.name for node in nodes if hasLabels(node.labels, selector.matchLabels)]}
    complain:
      - when: not selected
        what: selects no node, so it changes none
        advice: correct its nodeSelectors
        at: spec.nodeSelectors
    make:
      - when: selected
        workload:
          kind: DaemonSet
          name: ${self.metadata.name}-packages
          pod:
            nodeSelector: ${selector.matchLabels}
            affinity: >-
              ${{nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:
                   {nodeSelectorTerms: [{matchExpressions: selector.matchExpressions}]}}}
                if selector.matchExpressions}
            tolerations: >-
              ${[{key: split(split(taint, ':')[0], '=')[0], operator: 'Exists'}] + spec.additionalTolerations}
            containers:
              - name: package
                image: ${spec.packages[keys(spec.packages)[0]].image or 'registry.k8s.io/pause'}
        probe: true
        belongs: selected
        selectorPath: spec.nodeSelectors
        tolerationsPath: spec.additionalTolerations
    status:
      status: complete
  - <<: *packages
    for: {group: nodewright.nvidia.com, kind: NodeWright}
live:
  without: [kube-rbac-proxy]
