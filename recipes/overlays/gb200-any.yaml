apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: gb200-any
spec:
  criteria:
    accelerator: gb200
  constraints:
    # NVLink between nodes is claimed through DRA, which is on by default from 1.34.
    - name: K8s.server.version
      value: ">= 1.34"
  componentRefs:
    - name: gpu-operator
      overrides:
        migManager:
          enabled: false # the rack is scheduled in whole GPUs
  validation:
    deployment:
      checks: [check-nvidia-smi]
    conformance:
      checks: [dra-support]
