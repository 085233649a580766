# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [dynamo]}]
---
when: always
holds:
  dynamo-operator:
    controllerManager:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: nvidia.com/gpu.present
                    operator: NotIn
                    values:
                      - "true"
              - matchExpressions:
                  - key: node-role.kubernetes.io/control-plane
                    operator: Exists
    dynamo:
      metrics:
        prometheusEndpoint: http://kube-prometheus-prometheus.monitoring.svc:9090
    fullnameOverride: dynamo-platform-dynamo-operator
  global:
    kai-scheduler:
      enabled: true
      install: false
    nats:
      install: true
  nats:
    config:
      jetstream:
        fileStore:
          pvc:
            enabled: false
    fullnameOverride: dynamo-platform-nats
---
when: [{with: [scenario=default]}]
holds:
  dynamo-operator:
    controllerManager:
      tolerations:
        - operator: Exists
  nats:
    podTemplate:
      merge:
        spec:
          tolerations:
            - operator: Exists
---
when: [{with: [scenario=scheduled]}]
holds:
  dynamo-operator:
    controllerManager:
      tolerations:
        - effect: NoSchedule
          key: dedicated
          operator: Equal
          value: system
  nats:
    podTemplate:
      merge:
        spec:
          nodeSelector:
            aicr.run/node-type: system
          tolerations:
            - effect: NoSchedule
              key: dedicated
              operator: Equal
              value: system
