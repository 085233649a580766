# What a GPU scenario gets for each field that it leaves out.
expect: {gpus: 1}
host: {diskGB: 50, memoryGB: 16}
images:
  node: kindest/node:v1.36.1
  cuda: nvcr.io/nvidia/cuda:13.0.0-base-ubuntu22.04
  nccl: public.ecr.aws/hpc-cloud/nccl-tests:cuda12.8.1-efa1.43.2-ofiv1.16.3-ncclv2.27.7-1-testsv2.16.9
nccl: {maxSize: 16G}
deadlines:
  host: 2m
  cluster: 20m
  deploy: 80m
  driver: 10m
  fabric: 1m
  runtime: 5m
  constraints: 2m
  workloads: 10m
  operands: 10m
  health: 10m
  validate: 120m
  nccl: 30m
  requests: 10m
  evidence: 5m
  teardown: 15m
