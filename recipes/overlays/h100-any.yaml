apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-any
spec:
  criteria:
    accelerator: h100
  validation:
    deployment:
      checks: [check-nvidia-smi]
