apiVersion: aicr.run/v1alpha2
kind: RecipeMixin
metadata:
  name: platform-dynamo
spec:
  componentRefs:
    - name: dynamo-platform
      valuesFile: components/dynamo-platform/values.yaml
      dependencyRefs: [gpu-operator, kai-scheduler, kube-prometheus-stack]
