# Bus bandwidth in GB/s. A fall back from EFA to TCP lands far below it.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-eks-training
spec:
  base: h100-eks
  criteria:
    service: eks
    accelerator: h100
    intent: training
  validation:
    performance:
      checks: [nccl-all-reduce-bw]
      constraints:
        - name: nccl-all-reduce-bw
          value: ">= 300"
