# The operator comes from the nim overlay, which matches alongside this one.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-eks-ubuntu-inference-nim
spec:
  base: h100-eks-ubuntu
  criteria:
    service: eks
    accelerator: h100
    os: ubuntu
    intent: inference
    platform: nim
  validation:
    conformance:
      checks: [cluster-autoscaling]
