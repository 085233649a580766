# What every GPU cluster gets. Other overlays each add one concern (a service, an accelerator, an
# intent or a platform), so a query keeps whatever it names even when it leaves the rest open.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: base
spec:
  constraints:
    - name: K8s.server.version
      value: ">= 1.33"
  componentRefs:
    - name: cert-manager
      valuesFile: components/cert-manager/values.yaml
    - name: nfd
      valuesFile: components/nfd/values.yaml
    - name: prometheus-operator-crds
    - name: kube-prometheus-stack
      valuesFile: components/kube-prometheus-stack/values.yaml
      dependencyRefs: [prometheus-operator-crds]
    - name: prometheus-adapter
      valuesFile: components/prometheus-adapter/values.yaml
      dependencyRefs: [kube-prometheus-stack]
    - name: k8s-ephemeral-storage-metrics
      valuesFile: components/k8s-ephemeral-storage-metrics/values.yaml
      dependencyRefs: [prometheus-operator-crds]
    - name: nodewright-operator
      valuesFile: components/nodewright-operator/values.yaml
    - name: gpu-operator
      valuesFile: components/gpu-operator/values.yaml
      dependencyRefs: [nfd, prometheus-operator-crds]
    - name: nvidia-dra-driver-gpu
      valuesFile: components/nvidia-dra-driver-gpu/values.yaml
      dependencyRefs: [gpu-operator]
    - name: nvsentinel
      valuesFile: components/nvsentinel/values.yaml
      dependencyRefs: [cert-manager, gpu-operator, prometheus-operator-crds]
    - name: kai-scheduler
      valuesFile: components/kai-scheduler/values.yaml
      dependencyRefs: [gpu-operator]
  validation:
    deployment:
      checks: [operator-health, expected-resources, gpu-operator-version]
      constraints:
        - name: Deployment.gpu-operator.version
          value: ">= v25.10.0"
    conformance:
      checks: [platform-health, gpu-operator-health, accelerator-metrics]
