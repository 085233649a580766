# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [eks]}]
---
when: always
holds:
  chart: aws-efa-k8s-device-plugin
  name: aws-efa
  namespace: kube-system
  source: https://aws.github.io/eks-charts
  type: Helm
  valuesFile: components/aws-efa/values.yaml
  version: v0.5.29
