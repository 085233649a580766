apiVersion: chainsaw.kyverno.io/v1alpha1
kind: Test
metadata:
  name: kube-prometheus-stack
spec:
  timeouts:
    assert: 5m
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
