apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-eks-ubuntu
spec:
  base: h100-eks
  criteria:
    service: eks
    accelerator: h100
    os: ubuntu
  mixins: [os-ubuntu]
  componentRefs:
    - name: nodewright-customizations
      valuesFile: components/nodewright-customizations/values.yaml
      manifestFiles:
        - components/nodewright-customizations/manifests/tuned.yaml
      overrides:
        accelerator: h100
      dependencyRefs: [nodewright-operator]
    # Tuning reboots the node, which is cheaper before the driver is built.
    - name: gpu-operator
      dependencyRefs: [nodewright-customizations]
