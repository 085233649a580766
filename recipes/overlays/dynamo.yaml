apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: dynamo
spec:
  base: inference
  criteria:
    platform: dynamo
  mixins: [platform-dynamo]
  validation:
    conformance:
      checks: [gang-scheduling, robust-controller]
