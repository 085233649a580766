# The checks that overlays may name. Within a phase they run in this order.
apiVersion: validator.nvidia.com/v1alpha1
kind: ValidatorCatalog
metadata:
  name: aicr-harness-validators
  version: "1.0.0"
validators:
  - name: operator-health
    phase: deployment
    description: The GPU operator's pods are up
    image: ghcr.io/nvidia/aicr-validators/deployment:v0.13.0
    args: [operator-health]
    timeout: 2m
  - name: expected-resources
    phase: deployment
    description: Every component passes its health check
    image: ghcr.io/nvidia/aicr-validators/deployment:v0.13.0
    args: [expected-resources]
    timeout: 10m
  - name: gpu-operator-version
    phase: deployment
    description: The installed GPU operator meets its floor
    image: ghcr.io/nvidia/aicr-validators/deployment:v0.13.0
    args: [gpu-operator-version]
    timeout: 2m
  - name: check-nvidia-smi
    phase: deployment
    description: nvidia-smi works on each GPU node
    image: ghcr.io/nvidia/aicr-validators/deployment:v0.13.0
    args: [check-nvidia-smi]
    timeout: 10m
  - name: nccl-all-reduce-bw
    phase: performance
    description: All-reduce bus bandwidth on the default transport
    image: ghcr.io/nvidia/aicr-validators/performance:v0.13.0
    args: [nccl-all-reduce-bw]
    timeout: 30m
  - name: nccl-all-reduce-bw-net
    phase: performance
    description: All-reduce bus bandwidth over the network
    image: ghcr.io/nvidia/aicr-validators/performance:v0.13.0
    args: [nccl-all-reduce-bw-net]
    timeout: 30m
  - name: nccl-all-reduce-bw-nvls
    phase: performance
    description: All-reduce bus bandwidth over NVLink
    image: ghcr.io/nvidia/aicr-validators/performance:v0.13.0
    args: [nccl-all-reduce-bw-nvls]
    timeout: 30m
  - name: inference-perf
    phase: performance
    description: Serving throughput and time to first token
    image: ghcr.io/nvidia/aicr-validators/performance:v0.13.0
    args: [inference-perf]
    timeout: 60m
  - name: platform-health
    phase: conformance
    description: The components of the recipe are running
    image: ghcr.io/nvidia/aicr-validators/conformance:v0.13.0
    args: [platform-health]
    timeout: 5m
  - name: gpu-operator-health
    phase: conformance
    description: The ClusterPolicy is ready
    image: ghcr.io/nvidia/aicr-validators/conformance:v0.13.0
    args: [gpu-operator-health]
    timeout: 5m
  - name: accelerator-metrics
    phase: conformance
    description: GPU metrics are exported
    image: ghcr.io/nvidia/aicr-validators/conformance:v0.13.0
    args: [accelerator-metrics]
    timeout: 5m
  - name: ai-service-metrics
    phase: conformance
    description: GPU metrics reach the custom metrics API
    image: ghcr.io/nvidia/aicr-validators/conformance:v0.13.0
    args: [ai-service-metrics]
    timeout: 5m
  - name: dra-support
    phase: conformance
    description: A resource claim is allocated
    image: ghcr.io/nvidia/aicr-validators/conformance:v0.13.0
    args: [dra-support]
    timeout: 10m
  - name: secure-accelerator-access
    phase: conformance
    description: A pod sees only the GPUs that it asked for
    image: ghcr.io/nvidia/aicr-validators/conformance:v0.13.0
    args: [secure-accelerator-access]
    timeout: 10m
  - name: gang-scheduling
    phase: conformance
    description: A gang starts whole or not at all
    image: ghcr.io/nvidia/aicr-validators/conformance:v0.13.0
    args: [gang-scheduling]
    timeout: 10m
  - name: pod-autoscaling
    phase: conformance
    description: GPU load scales a Deployment
    image: ghcr.io/nvidia/aicr-validators/conformance:v0.13.0
    args: [pod-autoscaling]
    timeout: 10m
  - name: cluster-autoscaling
    phase: conformance
    description: A pending GPU pod adds a node
    image: ghcr.io/nvidia/aicr-validators/conformance:v0.13.0
    args: [cluster-autoscaling]
    timeout: 15m
  - name: robust-controller
    phase: conformance
    description: The platform's operator rejects an invalid resource
    image: ghcr.io/nvidia/aicr-validators/conformance:v0.13.0
    args: [robust-controller]
    timeout: 5m
