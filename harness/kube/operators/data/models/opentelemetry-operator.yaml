# The OpenTelemetry operator: a workload for each collector, and a Deployment for its target allocator.
apiVersion: aicr-harness/v1
kind: OperatorModel
name: opentelemetry-operator
checked:
  opentelemetry-operator: {read: ["0.122.0"]}
operator: {kind: Deployment, names: [opentelemetry-operator, "*/opentelemetry-operator"]}
passive:
  opentelemetry.io: [Instrumentation]
rules:
  - for: {group: opentelemetry.io, kind: OpenTelemetryCollector}
    let:
      name: ${self.metadata.name}
      kind: "${{deployment: 'Deployment', statefulset: 'StatefulSet', daemonset: 'DaemonSet'}[spec.mode or 'deployment']}"
      placing: [nodeSelector, tolerations, affinity, topologySpreadConstraints]
      labels:
        app.kubernetes.io/managed-by: opentelemetry-operator
        app.kubernetes.io/part-of: opentelemetry
        app.kubernetes.io/instance: ${self.metadata.namespace}.${name}
    make:
      # A sidecar collector has no workload of its own.
      - when: kind and spec.managementState != 'unmanaged'
        workload:
          kind: ${kind}
          name: ${name}-collector
          namespace: ${self.metadata.namespace}
          replicas: ${spec.autoscaler.minReplicas or default(spec.replicas, 1) if kind != 'DaemonSet'}
          labels: "${labels + {'app.kubernetes.io/component': 'opentelemetry-collector'}}"
          claims: ${spec.volumeClaimTemplates if kind == 'StatefulSet'}
          pod: >-
            ${pick(spec, placing + ['priorityClassName', 'volumes'])
              + {containers: [{name: 'otc-container', image: spec.image or 'otel/opentelemetry-collector-k8s',
                               resources: spec.resources}]}}
        belongs: ${'selected' if kind == 'DaemonSet' else 'system'}
        selectorPath: spec.nodeSelector
        tolerationsPath: spec.tolerations
      - when: spec.targetAllocator.enabled and spec.managementState != 'unmanaged'
        workload:
          kind: Deployment
          name: ${name}-targetallocator
          namespace: ${self.metadata.namespace}
          replicas: ${default(spec.targetAllocator.replicas, 1)}
          labels: "${labels + {'app.kubernetes.io/component': 'opentelemetry-targetallocator'}}"
          pod: >-
            ${pick(spec.targetAllocator, placing)
              + {containers: [{name: 'ta-container', image: spec.targetAllocator.image or 'otel/target-allocator',
                               resources: spec.targetAllocator.resources}]}}
        belongs: system
        selectorPath: spec.targetAllocator.nodeSelector
        tolerationsPath: spec.targetAllocator.tolerations
# Its image has not been tried in the sandbox.
live: {runs: []}
