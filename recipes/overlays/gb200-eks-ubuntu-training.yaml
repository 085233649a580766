apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: gb200-eks-ubuntu-training
spec:
  base: gb200-eks-ubuntu
  criteria:
    service: eks
    accelerator: gb200
    os: ubuntu
    intent: training
  componentRefs:
    - name: nodewright-customizations
      overrides:
        intent: multiNodeTraining
