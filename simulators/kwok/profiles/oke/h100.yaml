apiVersion: aicr.run/v1alpha2
kind: KWOKNodeProfile
metadata:
  name: oke-h100
  labels:
    provider: oke
    nodeType: accelerated
    accelerator: h100
spec:
  instanceType: BM.GPU.H100.8
  arch: amd64
  osImage: Oracle Linux Server 8
  resources:
    cpu: "224"
    memory: 2048Gi
    storage: 1000Gi
  gpu:
    product: NVIDIA-H100-80GB-HBM3
    count: 8
    memory: 81559 # MiB each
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
  source:
    - https://docs.oracle.com/en-us/iaas/Content/Compute/References/computeshapes.htm
    - https://github.com/oracle-quickstart/oci-hpc-oke
    - https://docs.nvidia.com/aicr/integrator-guide/oke-gpu-setup
