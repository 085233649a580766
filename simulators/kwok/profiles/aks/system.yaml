apiVersion: aicr.run/v1alpha2
kind: KWOKNodeProfile
metadata:
  name: aks-system
  labels:
    provider: aks
    nodeType: system
spec:
  instanceType: Standard_D16s_v5
  arch: amd64
  osImage: Ubuntu 24.04 LTS
  resources:
    cpu: "16"
    memory: 64Gi
    storage: 200Gi
  labels:
    kubernetes.azure.com/mode: system
