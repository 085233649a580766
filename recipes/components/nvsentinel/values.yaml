podMonitor:
  enabled: true
platformConnector:
  resources:
    requests:
      cpu: 100m
      memory: 256Mi
