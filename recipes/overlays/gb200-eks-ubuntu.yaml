apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: gb200-eks-ubuntu
spec:
  base: gb200-eks
  criteria:
    service: eks
    accelerator: gb200
    os: ubuntu
  mixins: [os-ubuntu]
  componentRefs:
    - name: nodewright-customizations
      valuesFile: components/nodewright-customizations/values.yaml
      manifestFiles:
        - components/nodewright-customizations/manifests/tuned.yaml
      overrides:
        accelerator: gb200
      dependencyRefs: [nodewright-operator]
    # Tuning reboots the node, which is cheaper before the driver is built.
    - name: gpu-operator
      dependencyRefs: [nodewright-customizations]
