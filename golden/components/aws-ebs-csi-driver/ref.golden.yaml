# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [eks]}]
---
when: always
holds:
  chart: aws-ebs-csi-driver
  name: aws-ebs-csi-driver
  namespace: kube-system
  source: https://kubernetes-sigs.github.io/aws-ebs-csi-driver
  type: Helm
  valuesFile: components/aws-ebs-csi-driver/values.yaml
  version: 2.59.0
