worker:
  # Every node needs its labels, whatever its taints, so the registry leaves this list alone.
  tolerations:
    - operator: Exists
