# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: always
holds:
  chart: kube-prometheus-stack
  name: kube-prometheus-stack
  namespace: monitoring
  source: https://prometheus-community.github.io/helm-charts
  type: Helm
  valuesFile: components/kube-prometheus-stack/values.yaml
  version: 84.4.0
---
when: [{with: [eks]}]
holds:
  dependencyRefs:
    - prometheus-operator-crds
    - aws-ebs-csi-driver
---
when: [{with: [kind]}]
holds:
  overrides:
    alertmanager:
      enabled: false
    grafana:
      enabled: false
    prometheus:
      prometheusSpec:
        retention: 1d
---
when: [{with: [ocp]}]
holds:
  overrides:
    enabled: false
---
when: [{without: [eks]}]
holds:
  dependencyRefs:
    - prometheus-operator-crds
