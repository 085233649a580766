# Qualifies a new driver. On kind the host's driver is the one tested, so install it there first.
apiVersion: aicr-harness/v1
kind: GpuScenario
metadata:
  name: driver-bump
spec:
  criteria: {service: kind, accelerator: h100}
  prefer: {intent: training, os: ubuntu, platform: kubeflow} # where the tree has an overlay for them
  fillRequired: true
  flags:
    accelerated-node-toleration: nvidia.com/gpu:NoSchedule
    set: gpu-operator:driver.version=595.71.05
  expect:
    model: H100
    previousDriver: 580.126.09 # NCCL is compared with this host's runs on it
    driver: 595.71.05
    cuda: "13.2"
  validate:
    maySkip: [cluster-autoscaling] # kind has no autoscaler
