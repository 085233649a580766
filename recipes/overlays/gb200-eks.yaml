apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: gb200-eks
spec:
  base: eks
  criteria:
    service: eks
    accelerator: gb200
  componentRefs:
    - name: gpu-operator
      # The driver pod mounts this ConfigMap, so it has to exist before the chart does.
      preManifestFiles:
        - components/gpu-operator/manifests/driver-options.yaml
      overrides:
        gdrcopy:
          enabled: true
        driver:
          kernelModuleConfig:
            name: driver-options
  validation:
    conformance:
      checks: [secure-accelerator-access]
