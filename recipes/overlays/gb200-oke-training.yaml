# Bus bandwidth in GB/s. On OKE the validator can measure NVLink only.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: gb200-oke-training
spec:
  base: gb200-oke
  criteria:
    service: oke
    accelerator: gb200
    intent: training
  validation:
    performance:
      checks: [nccl-all-reduce-bw-nvls]
      constraints:
        - name: nccl-all-reduce-bw-nvls
          value: ">= 500"
