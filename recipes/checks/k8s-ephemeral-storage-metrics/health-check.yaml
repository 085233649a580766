apiVersion: chainsaw.kyverno.io/v1alpha1
kind: Test
metadata:
  name: k8s-ephemeral-storage-metrics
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
                name: k8s-ephemeral-storage-metrics
                namespace: monitoring
              status:
                (availableReplicas > `0`): true
