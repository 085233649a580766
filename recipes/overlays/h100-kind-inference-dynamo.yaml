# A shared host gives no steady figures, so this stack has no serving targets.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-kind-inference-dynamo
spec:
  base: h100-kind
  criteria:
    service: kind
    accelerator: h100
    intent: inference
    platform: dynamo
  validation:
    conformance:
      checks: [secure-accelerator-access]
