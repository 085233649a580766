# One host: a second Kueue replica buys nothing, and there is no fabric to measure.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-kind-training
spec:
  base: h100-kind
  criteria:
    service: kind
    accelerator: h100
    intent: training
  componentRefs:
    - name: kueue
      overrides:
        controllerManager:
          replicas: 1
