# Bus bandwidth in GB/s. A fall back from InfiniBand to TCP lands far below it.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-aks-training
spec:
  base: h100-aks
  criteria:
    service: aks
    accelerator: h100
    intent: training
  validation:
    performance:
      checks: [nccl-all-reduce-bw]
      constraints:
        - name: nccl-all-reduce-bw
          value: ">= 100"
