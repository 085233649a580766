global:
  nats:
    install: true
  kai-scheduler:
    install: false # the kai-scheduler component supplies it
    enabled: true
dynamo-operator:
  fullnameOverride: dynamo-platform-dynamo-operator
  controllerManager:
    # The operator takes an affinity but no node selector.
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - matchExpressions:
                - {key: nvidia.com/gpu.present, operator: NotIn, values: ["true"]}
            # kind's nodes share the host's PCI bus, so all of them are labelled as GPU nodes.
            - matchExpressions:
                - {key: node-role.kubernetes.io/control-plane, operator: Exists}
  dynamo:
    metrics:
      prometheusEndpoint: http://kube-prometheus-prometheus.monitoring.svc:9090
nats:
  fullnameOverride: dynamo-platform-nats
  config:
    jetstream:
      fileStore:
        pvc:
          enabled: false # the events are short-lived, and a volume would tie NATS to one zone
