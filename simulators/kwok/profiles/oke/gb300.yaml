apiVersion: aicr.run/v1alpha2
kind: KWOKNodeProfile
metadata:
  name: oke-gb300
  labels:
    provider: oke
    nodeType: accelerated
    accelerator: gb300
spec:
  instanceType: BM.GPU.GB300.4
  arch: arm64
  osImage: Ubuntu 24.04 LTS
  resources:
    cpu: "144"
    memory: 960Gi
    storage: 1000Gi
  gpu:
    product: NVIDIA-GB300
    count: 4
    memory: 284208 # MiB each
    driver: "580.173.02"
    driverMajor: "580"
    driverMinor: "173"
  pci: [15b3]
  labels:
    nvidia.com/gpu: "true" # from the node's bootstrap
  provides: [driver, toolkit]
  byDefault:
    # A node label. Removing the NvidiaGpuPlugin add-on does the same for the whole cluster.
    device-plugin: oci.oraclecloud.com/disable-gpu-device-plugin=true
  source:
    - https://github.com/oracle-quickstart/oci-gpu-quickstarts/blob/main/nvidia/GB300/README-GB300.md
    - https://github.com/oracle-quickstart/oci-hpc-oke
    - https://docs.nvidia.com/aicr/integrator-guide/oke-gpu-setup
