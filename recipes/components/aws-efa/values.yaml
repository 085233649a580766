fullnameOverride: aws-efa-k8s-device-plugin
resources:
  requests:
    cpu: 20m
    memory: 32Mi
