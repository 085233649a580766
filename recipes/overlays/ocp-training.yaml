apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: ocp-training
spec:
  base: ocp
  criteria:
    service: ocp
    intent: training
  validation:
    conformance:
      checks: [gang-scheduling]
