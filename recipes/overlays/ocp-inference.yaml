apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: ocp-inference
spec:
  base: ocp
  criteria:
    service: ocp
    intent: inference
  componentRefs:
    - name: gpu-operator-ocp
      overrides:
        migManager:
          enabled: true # small models share a GPU
