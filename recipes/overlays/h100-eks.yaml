apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-eks
spec:
  base: eks
  criteria:
    service: eks
    accelerator: h100
  componentRefs:
    - name: gpu-operator
      overrides:
        gdrcopy:
          enabled: true # libfabric uses it for small messages over EFA
  validation:
    conformance:
      checks: [secure-accelerator-access]
