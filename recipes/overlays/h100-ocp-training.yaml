# Adds RDMA. The network operator comes as Direct components, static manifests that kubectl applies,
# so this recipe bundles for the helm deployer only.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-ocp-training
spec:
  base: ocp-training
  criteria:
    service: ocp
    accelerator: h100
    intent: training
  componentRefs:
    - name: network-operator-ocp-olm
      namespace: nvidia-network-operator
      dependencyRefs: [nfd-ocp]
    - name: network-operator-ocp
      namespace: nvidia-network-operator
      dependencyRefs: [network-operator-ocp-olm]
    - name: gpu-operator-ocp
      dependencyRefs: [network-operator-ocp]
      overrides:
        driver:
          rdma:
            enabled: true
