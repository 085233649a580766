# OpenShift's NFD operator, read from its source of August 2026. node-feature-discovery takes over from its pods.
apiVersion: aicr-harness/v1
kind: OperatorModel
name: openshift-nfd
operator: {kind: Deployment, names: [nfd-controller-manager]}
rules:
  - for: {group: nfd.openshift.io, kind: NodeFeatureDiscovery}
    let:
      image: ${spec.operand.image or 'registry.redhat.io/openshift4/ose-node-feature-discovery-rhel9'}
      space: ${self.metadata.namespace}
    make:
      - object:
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: nfd-worker, namespace: "${space}"}
          data: {nfd-worker-conf: "${spec.workerConfig.configData or ''}"}
      - workload:
          kind: Deployment
          name: nfd-master
          namespace: ${space}
          pod:
            tolerations: >-
              ${[{key: 'node-role.kubernetes.io/' + role, effect: 'NoSchedule'} for role in ['master', 'control-plane']]
                + spec.operand.masterTolerations}
            containers: [{name: nfd-master, image: "${image}"}]
        tolerationsPath: spec.operand.masterTolerations
      - workload:
          kind: Deployment
          name: nfd-gc
          namespace: ${space}
          pod:
            nodeSelector: ${spec.operand.gcNodeSelector}
            tolerations: ${spec.operand.gcTolerations}
            containers: [{name: nfd-gc, image: "${image}"}]
        selectorPath: spec.operand.gcNodeSelector
        tolerationsPath: spec.operand.gcTolerations
      - workload:
          kind: DaemonSet
          name: nfd-worker
          namespace: ${space}
          pod:
            nodeSelector: ${spec.operand.workerNodeSelector}
            tolerations: "${[{operator: 'Exists', effect: 'NoSchedule'}] + spec.operand.workerTolerations}"
            priorityClassName: ${spec.operand.workerPriorityClassName}
            affinity:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms:
                    - matchExpressions: [{key: node-role.kubernetes.io/master, operator: DoesNotExist}]
                    - matchExpressions: [{key: node-role.kubernetes.io/worker, operator: Exists}]
            containers: [{name: nfd-worker, image: "${image}"}]
            volumes: [{name: config, configMap: {name: nfd-worker}}]
        belongs: gpu-nodes
        selectorPath: spec.operand.workerNodeSelector
        tolerationsPath: spec.operand.workerTolerations
    status:
      conditions:
        - {type: Available, status: "${'True' if ready else 'False'}"}
        - {type: Upgradeable, status: "${'True' if ready else 'False'}"}
        - {type: Progressing, status: "${'False' if ready else 'True'}"}
        - {type: Degraded, status: "False"}
# Its image has not been tried in the sandbox.
live: {runs: []}
