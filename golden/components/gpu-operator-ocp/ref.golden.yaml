# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [ocp]}]
---
when: always
holds:
  manifestFiles:
    - components/gpu-operator-ocp/manifests/cluster-policy.yaml
  name: gpu-operator-ocp
  namespace: gpu-operator
  source: ""
  type: Helm
  valuesFile: components/gpu-operator-ocp/values.yaml
---
when: [{with: [h100-ocp-training]}]
holds:
  dependencyRefs:
    - gpu-operator-ocp-olm
    - network-operator-ocp
  overrides:
    driver:
      rdma:
        enabled: true
---
when: [{with: [ocp-inference]}]
holds:
  overrides:
    migManager:
      enabled: true
---
when: [{without: [h100-ocp-training]}]
holds:
  dependencyRefs:
    - gpu-operator-ocp-olm
