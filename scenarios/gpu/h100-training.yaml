# The training stack on an H100 host, as upstream's first nightly job deploys it.
apiVersion: aicr-harness/v1
kind: GpuScenario
metadata:
  name: h100-training
spec:
  criteria: {service: kind, accelerator: h100}
  prefer: {intent: training, os: ubuntu, platform: kubeflow} # where the tree has an overlay for them
  fillRequired: true
  flags:
    accelerated-node-toleration: nvidia.com/gpu:NoSchedule
  expect:
    model: H100
    driver: ">= 580.65.06" # the first for CUDA 13
  validate:
    maySkip: [cluster-autoscaling] # kind has no autoscaler
