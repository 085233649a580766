# The trainer comes from the kubeflow overlay, which matches alongside this one.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-eks-ubuntu-training-kubeflow
spec:
  base: h100-eks-ubuntu-training
  criteria:
    service: eks
    accelerator: h100
    os: ubuntu
    intent: training
    platform: kubeflow
  validation:
    conformance:
      checks: [cluster-autoscaling]
