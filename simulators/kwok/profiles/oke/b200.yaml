apiVersion: aicr.run/v1alpha2
kind: KWOKNodeProfile
metadata:
  name: oke-b200
  labels:
    provider: oke
    nodeType: accelerated
    accelerator: b200
spec:
  instanceType: BM.GPU.B200.8
  arch: amd64
  osImage: Oracle Linux Server 8
  resources:
    cpu: "256"
    memory: 4096Gi
    storage: 1000Gi
  gpu:
    product: NVIDIA-B200
    count: 8
    memory: 183359 # MiB each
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
