# The service and accelerator overlays already suit this pair; it only adds a check on its GPUs.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-aks
spec:
  base: aks
  criteria:
    service: aks
    accelerator: h100
  validation:
    conformance:
      checks: [secure-accelerator-access]
