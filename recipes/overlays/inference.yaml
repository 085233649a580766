apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: inference
spec:
  criteria:
    intent: inference
  componentRefs:
    # The Gateway API's own CRDs belong to the cluster: neither chart ships them.
    - name: kgateway-crds
    - name: kgateway
      valuesFile: components/kgateway/values.yaml
      dependencyRefs: [kgateway-crds]
  validation:
    conformance:
      checks: [ai-service-metrics, pod-autoscaling]
