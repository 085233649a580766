# EFA and NVLink each get a floor in GB/s, or the faster would hide a fault in the slower.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: gb200-eks-training
spec:
  base: gb200-eks
  criteria:
    service: eks
    accelerator: gb200
    intent: training
  validation:
    performance:
      checks: [nccl-all-reduce-bw-net, nccl-all-reduce-bw-nvls]
      constraints:
        - name: nccl-all-reduce-bw-net
          value: ">= 40"
        - name: nccl-all-reduce-bw-nvls
          value: ">= 500"
