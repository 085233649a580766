# OpenShift installs operators through OLM. Each is two components: an -olm chart that subscribes to
# it, then a chart with its custom resource.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: ocp
spec:
  base: without-monitoring
  criteria:
    service: ocp
  componentRefs:
    - name: nfd-ocp-olm
      valuesFile: components/nfd-ocp-olm/values.yaml
      manifestFiles:
        - components/nfd-ocp-olm/manifests/subscription.yaml
    - name: nfd-ocp
      manifestFiles:
        - components/nfd-ocp/manifests/node-feature-discovery.yaml
      dependencyRefs: [nfd-ocp-olm]
    - name: gpu-operator-ocp-olm
      valuesFile: components/gpu-operator-ocp-olm/values.yaml
      manifestFiles:
        - components/gpu-operator-ocp-olm/manifests/subscription.yaml
      dependencyRefs: [nfd-ocp]
    - name: gpu-operator-ocp
      valuesFile: components/gpu-operator-ocp/values.yaml
      manifestFiles:
        - components/gpu-operator-ocp/manifests/cluster-policy.yaml
      dependencyRefs: [gpu-operator-ocp-olm]
    - name: kai-scheduler
      dependencyRefs: [gpu-operator-ocp]
    - name: nfd
      overrides:
        enabled: false
    - name: gpu-operator
      overrides:
        enabled: false
    - name: nodewright-operator
      overrides:
        enabled: false # the Machine Config Operator owns the nodes
    - name: nvidia-dra-driver-gpu
      overrides:
        enabled: false # its chart brings no SecurityContextConstraints
    - name: nvsentinel
      overrides:
        enabled: false # nor does this one
  validation:
    conformance:
      checks: [platform-health, gpu-operator-health, accelerator-metrics]
