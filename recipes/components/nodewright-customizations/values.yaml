# The tuned profile. Training overlays choose their own.
intent: inference
tuned:
  image: ghcr.io/nvidia/nodewright-packages/nvidia-tuned
  version: "0.3.1"
