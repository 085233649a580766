apiVersion: aicr.run/v1alpha2
kind: KWOKNodeProfile
metadata:
  name: oke-gb200
  labels:
    provider: oke
    nodeType: accelerated
    accelerator: gb200
spec:
  instanceType: BM.GPU.GB200.4
  arch: arm64
  osImage: Oracle Linux Server 8
  resources:
    cpu: "144"
    memory: 960Gi
    storage: 1000Gi
  gpu:
    product: NVIDIA-GB200
    count: 4
    memory: 189471 # MiB each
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
    - {instanceType: BM.GPU.GB200-v2.4}
    - {instanceType: BM.GPU.GB200-v3.4}
  source:
    - https://github.com/oracle-quickstart/oci-gpu-quickstarts/blob/main/nvidia/GB200/README-GB200.md
    - https://github.com/oracle-quickstart/oci-hpc-oke
    - https://docs.nvidia.com/aicr/integrator-guide/oke-gpu-setup
