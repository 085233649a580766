# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: always
holds:
  apiVersion: chainsaw.kyverno.io/v1alpha1
  kind: Test
  metadata:
    name: kube-prometheus-stack
  spec:
    steps:
      - name: ready
        try:
          - assert:
              resource:
                apiVersion: apps/v1
                kind: Deployment
                metadata:
                  name: kube-prometheus-operator
                  namespace: monitoring
                status:
                  (availableReplicas > `0`): true
          - assert:
              resource:
                apiVersion: apps/v1
                kind: DaemonSet
                metadata:
                  name: kube-prometheus-stack-prometheus-node-exporter
                  namespace: monitoring
                status:
                  (numberReady > `0` && numberReady == desiredNumberScheduled): true
    timeouts:
      assert: 5m
