# Checkpoints and model downloads fill a disk in minutes, not seconds.
interval: 30
serviceMonitor:
  enable: true
