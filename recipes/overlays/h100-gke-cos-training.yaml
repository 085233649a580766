# Bus bandwidth in GB/s. It needs TCPXO, so only this node image has a floor.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-gke-cos-training
spec:
  base: h100-gke-cos
  criteria:
    service: gke
    accelerator: h100
    os: cos
    intent: training
  validation:
    performance:
      checks: [nccl-all-reduce-bw]
      constraints:
        - name: nccl-all-reduce-bw
          value: ">= 250"
