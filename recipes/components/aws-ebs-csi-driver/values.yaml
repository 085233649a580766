defaultStorageClass:
  enabled: true
node:
  enableWindows: false # its DaemonSet would match no node
