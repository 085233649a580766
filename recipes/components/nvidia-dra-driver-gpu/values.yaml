nameOverride: nvidia-dra-driver-gpu
# Where the GPU operator's driver container puts its files.
nvidiaDriverRoot: /run/nvidia/driver
resources:
  gpus:
    enabled: false # the device plugin hands out GPUs; two allocators would double-book them
  computeDomains:
    enabled: true
