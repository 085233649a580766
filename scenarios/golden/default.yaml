# What a user gets who gives no flags.
apiVersion: aicr-harness/v1
kind: GoldenScenario
metadata:
  name: default
spec:
  deployers: [helm, helmfile, argocd, flux]
