# Each platform has its intent as a parent, so naming the platform alone is enough.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: kubeflow
spec:
  base: training
  criteria:
    platform: kubeflow
  mixins: [platform-kubeflow]
  validation:
    conformance:
      checks: [robust-controller]
