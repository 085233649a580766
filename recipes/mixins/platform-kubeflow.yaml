apiVersion: aicr.run/v1alpha2
kind: RecipeMixin
metadata:
  name: platform-kubeflow
spec:
  componentRefs:
    - name: kubeflow-trainer
      valuesFile: components/kubeflow-trainer/values.yaml
      manifestFiles:
        - components/kubeflow-trainer/manifests/torch-runtime.yaml
      dependencyRefs: [gpu-operator]
