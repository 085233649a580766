apiVersion: aicr.run/v1alpha2
kind: KWOKNodeProfile
metadata:
  name: oke-l40s
  labels:
    provider: oke
    nodeType: accelerated
    accelerator: l40s
spec:
  instanceType: BM.GPU.L40S.4
  arch: amd64
  osImage: Oracle Linux Server 8
  resources:
    cpu: "224"
    memory: 1024Gi
    storage: 1000Gi
  gpu:
    product: NVIDIA-L40S
    count: 4
    memory: 46068 # MiB each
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
