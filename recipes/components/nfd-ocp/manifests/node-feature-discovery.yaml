apiVersion: nfd.openshift.io/v1
kind: NodeFeatureDiscovery
metadata:
  name: nfd-instance
  namespace: {{ .Release.Namespace }}
spec:
  workerConfig:
    # The GPU and network operators find their nodes by the PCI vendor alone.
    configData: |
      sources:
        pci:
          deviceClassWhitelist: ["02", "03"]
          deviceLabelFields: [vendor]
