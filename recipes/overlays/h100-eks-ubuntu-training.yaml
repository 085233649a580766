apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-eks-ubuntu-training
spec:
  base: h100-eks-ubuntu
  criteria:
    service: eks
    accelerator: h100
    os: ubuntu
    intent: training
  componentRefs:
    - name: nodewright-customizations
      overrides:
        intent: multiNodeTraining
