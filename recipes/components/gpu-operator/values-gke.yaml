driver:
  enabled: false
# One of the few paths on a GKE node that is both writable and executable.
hostPaths:
  driverInstallDir: /home/kubernetes/bin/nvidia
toolkit:
  installDir: /home/kubernetes/bin/nvidia
