# The Prometheus operator: a StatefulSet for each server, and for each shard of one.
apiVersion: aicr-harness/v1
kind: OperatorModel
name: prometheus-operator
checked:
  kube-prometheus-stack: {read: ["83.7.0", "84.4.0"]}
operator: {kind: Deployment, names: ["*prometheus-operator", "*prometheus-stack-operator"]}
passive:
  monitoring.coreos.com: [ServiceMonitor, PodMonitor, Probe, PrometheusRule, ScrapeConfig, AlertmanagerConfig]
rules:
  - for: {group: monitoring.coreos.com, kind: Prometheus}
    <<: &server
      let:
        app: ${'thanos-ruler' if self.kind == 'ThanosRuler' else lower(self.kind)}
        name: ${app}-${self.metadata.name}
        replicas: ${default(spec.replicas, 1)}
        # An emptyDir or an ephemeral volume wins over a claim, even an empty one.
        claims: ${default(spec.storage.emptyDir, default(spec.storage.ephemeral, 'none')) == 'none' and spec.storage}
      make:
        - each: range(spec.shards or 1)
          workload:
            kind: StatefulSet
            name: ${name}${'-shard-' + item if item}
            namespace: ${self.metadata.namespace}
            replicas: ${replicas}
            labels:
              app.kubernetes.io/name: ${app}
              app.kubernetes.io/instance: ${self.metadata.name}
              app.kubernetes.io/managed-by: prometheus-operator
              ${app}: ${self.metadata.name}
            claims: >-
              ${[{metadata: {name: spec.storage.volumeClaimTemplate.metadata.name or name + '-db'},
                  spec: {accessModes: ['ReadWriteOnce']} + spec.storage.volumeClaimTemplate.spec}] if claims}
            pod: >-
              ${pick(spec, ['nodeSelector', 'tolerations', 'affinity', 'priorityClassName',
                            'topologySpreadConstraints'])
                + {containers: [{name: app, image: spec.image or 'quay.io/prometheus/' + app,
                                 resources: spec.resources}],
                   volumes: [{name: 'secret-' + secret, secret: {secretName: secret}} for secret in spec.secrets]
                     + [{name: 'configmap-' + map, configMap: {name: map}} for map in spec.configMaps]}}
          belongs: system
          selectorPath: spec.nodeSelector
          tolerationsPath: spec.tolerations
      status:
        paused: false
        replicas: ${replicas}
        updatedReplicas: ${replicas}
        availableReplicas: ${replicas if ready else 0}
        unavailableReplicas: ${0 if ready else replicas}
        conditions:
          - {type: Available, status: "${'True' if ready else 'False'}"}
          - {type: Reconciled, status: "True"}
  - for: {group: monitoring.coreos.com, kind: Alertmanager}
    <<: *server
  - for: {group: monitoring.coreos.com, kind: ThanosRuler}
    <<: *server
# Its image has not been tried in the sandbox.
live: {runs: []}
