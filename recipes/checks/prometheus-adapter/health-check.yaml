apiVersion: chainsaw.kyverno.io/v1alpha1
kind: Test
metadata:
  name: prometheus-adapter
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
                name: prometheus-adapter
                namespace: monitoring
              status:
                (availableReplicas > `0`): true
