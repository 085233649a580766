# The trainer comes from the kubeflow overlay, which matches alongside this one.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-gke-cos-training-kubeflow
spec:
  base: h100-gke-cos-training
  criteria:
    service: gke
    accelerator: h100
    os: cos
    intent: training
    platform: kubeflow
  validation:
    conformance:
      checks: [cluster-autoscaling]
