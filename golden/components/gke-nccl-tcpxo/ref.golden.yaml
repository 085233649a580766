# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [h100-gke-cos]}]
---
when: always
holds:
  dependencyRefs:
    - gpu-operator
  manifestFiles:
    - components/gke-nccl-tcpxo/manifests/daemonsets.yaml
  name: gke-nccl-tcpxo
  namespace: kube-system
  source: ""
  type: Helm
  valuesFile: components/gke-nccl-tcpxo/values.yaml
