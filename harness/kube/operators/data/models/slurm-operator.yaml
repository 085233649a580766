# Slinky's Slurm operator: a workload for each resource, from the pod template in it.
apiVersion: aicr-harness/v1
kind: OperatorModel
name: slurm-operator
checked:
  slurm-operator: {read: ["1.2.0"]}
operator: {kind: Deployment, names: [slurm-operator, "*/slurm-operator"]}
passive:
  slinky.slurm.net: [Token]
rules:
  - for: {group: slinky.slurm.net, kind: Controller}
    <<: &daemon
      let:
        shapes:
          Controller: {kind: StatefulSet, suffix: -controller, container: slurmctld}
          Accounting: {kind: StatefulSet, suffix: -accounting, container: slurmdbd}
          RestApi: {kind: Deployment, suffix: -restapi, container: slurmrestd}
          LoginSet: {kind: Deployment, container: login}
        placement: &placement [nodeSelector, tolerations, affinity, priorityClassName, runtimeClassName]
        shape: ${shapes[self.kind]}
        replicas: ${default(spec.replicas, 1)}
      make:
        - when: not spec.external
          workload:
            kind: ${shape.kind}
            name: ${self.metadata.name}${shape.suffix}
            namespace: ${self.metadata.namespace}
            replicas: ${replicas}
            labels: {app.kubernetes.io/name: "${shape.container}", app.kubernetes.io/instance: "${self.metadata.name}"}
            claims: >-
              ${[{metadata: {name: 'statesave'},
                  spec: pick(spec.persistence, ['accessModes', 'resources', 'storageClassName'])}]
                if spec.persistence.enabled and not spec.persistence.existingClaim}
            pod: >-
              ${pick(spec.template.spec, placement)
                + {containers: [{name: shape.container} + pick(spec[shape.container], ['image', 'resources'])]}}
          belongs: system
          selectorPath: spec.template.spec.nodeSelector
          tolerationsPath: spec.template.spec.tolerations
      status:
        replicas: ${replicas if self.kind == 'LoginSet'}
  - for: {group: slinky.slurm.net, kind: Accounting}
    <<: *daemon
  - for: {group: slinky.slurm.net, kind: RestApi}
    <<: *daemon
  - for: {group: slinky.slurm.net, kind: LoginSet}
    <<: *daemon
  # The operator makes these pods itself.
  - for: {group: slinky.slurm.net, kind: NodeSet}
    let:
      placement: *placement
      oneForEachNode:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector: {matchLabels: {app.kubernetes.io/name: slurmd}}
      perNode: ${spec.scalingMode == 'DaemonSet'}
      replicas: ${default(spec.replicas, 1)}
      asksForGpus: ${'nvidia.com/gpu' in (spec.slurmd.resources.limits + spec.slurmd.resources.requests)}
      running: ${count([pod for node in nodes for pod in node.pods if pod.metadata.labels.app == self.metadata.name])}
    make:
      - workload:
          kind: ${'DaemonSet' if perNode else 'StatefulSet'}
          name: ${self.metadata.name}
          namespace: ${self.metadata.namespace}
          replicas: ${replicas if not perNode}
          labels: {app.kubernetes.io/name: slurmd}
          pod: >-
            ${pick(spec.template.spec, placement)
              + {affinity: spec.template.spec.affinity + (oneForEachNode if not spec.oversubscribeNode)}
              + {containers: [{name: 'slurmd'} + pick(spec.slurmd, ['image', 'resources'])]}}
        probe: true
        belongs: ${'selected' if perNode else 'gpu-nodes' if asksForGpus else 'anywhere'}
        selectorPath: spec.template.spec.nodeSelector
        tolerationsPath: spec.template.spec.tolerations
    status:
      replicas: ${running if perNode else replicas}
      readyReplicas: ${running if perNode else replicas if ready else 0}
      availableReplicas: ${running if perNode else replicas if ready else 0}
# The operator makes no workers without a live slurmrestd, so only its webhook runs.
live:
  runs:
    - {kind: Deployment, names: ["*slurm-operator-webhook"]}
