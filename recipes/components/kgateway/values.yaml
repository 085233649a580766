controller:
  logLevel: warn
resources:
  requests:
    cpu: 100m
    memory: 256Mi
