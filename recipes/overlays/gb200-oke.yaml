# The service and accelerator overlays already suit this pair; it only adds a check on its GPUs.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: gb200-oke
spec:
  base: oke
  criteria:
    service: oke
    accelerator: gb200
  validation:
    conformance:
      checks: [secure-accelerator-access]
