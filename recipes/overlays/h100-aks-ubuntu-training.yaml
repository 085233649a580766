apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-aks-ubuntu-training
spec:
  base: h100-aks-ubuntu
  criteria:
    service: aks
    accelerator: h100
    os: ubuntu
    intent: training
  componentRefs:
    - name: nodewright-customizations
      overrides:
        intent: multiNodeTraining
