# GPUDirect-TCPXO needs a kernel module that only Container-Optimized OS carries.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-gke-cos
spec:
  base: h100-gke
  criteria:
    service: gke
    accelerator: h100
    os: cos
  constraints:
    - name: OS.release.ID
      value: cos
  componentRefs:
    - name: gke-nccl-tcpxo
      valuesFile: components/gke-nccl-tcpxo/values.yaml
      manifestFiles:
        - components/gke-nccl-tcpxo/manifests/daemonsets.yaml
      dependencyRefs: [gpu-operator]
