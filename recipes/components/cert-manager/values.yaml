crds:
  enabled: true
resources:
  requests:
    cpu: 50m
    memory: 128Mi
