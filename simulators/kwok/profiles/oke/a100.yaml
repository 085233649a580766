apiVersion: aicr.run/v1alpha2
kind: KWOKNodeProfile
metadata:
  name: oke-a100
  labels:
    provider: oke
    nodeType: accelerated
    accelerator: a100
    default: "true"
spec:
  instanceType: BM.GPU.A100-v2.8
  arch: amd64
  osImage: Oracle Linux Server 8
  resources:
    cpu: "256"
    memory: 2048Gi
    storage: 1000Gi
  gpu:
    product: NVIDIA-A100-SXM4-80GB
    count: 8
    memory: 81920 # MiB each
    driver: "580.126.20"
    driverMajor: "580"
    driverMinor: "126"
  pci: [15b3]
  labels:
    nvidia.com/gpu: "true" # from the node's bootstrap
  provides: [driver, toolkit]
  byDefault:
    # A node label. Removing the NvidiaGpuPlugin add-on does the same for the whole cluster.
    device-plugin: oci.oraclecloud.com/disable-gpu-device-plugin=true
  otherShapes:
    - {instanceType: BM.GPU4.8, resources: {cpu: "128", memory: 2048Gi},
       gpu: {product: NVIDIA-A100-SXM4-40GB, memory: 40960}}
  source:
    - https://docs.oracle.com/en-us/iaas/Content/Compute/References/computeshapes.htm
    - https://github.com/oracle-quickstart/oci-hpc-oke
    - https://docs.nvidia.com/aicr/integrator-guide/oke-gpu-setup
