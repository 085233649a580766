# The trainer comes from the kubeflow overlay, which matches alongside this one.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: gb200-eks-ubuntu-training-kubeflow
spec:
  base: gb200-eks-ubuntu-training
  criteria:
    service: eks
    accelerator: gb200
    os: ubuntu
    intent: training
    platform: kubeflow
  validation:
    conformance:
      checks: [cluster-autoscaling]
