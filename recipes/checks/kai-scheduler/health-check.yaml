apiVersion: chainsaw.kyverno.io/v1alpha1
kind: Test
metadata:
  name: kai-scheduler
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
                name: kai-operator
                namespace: kai-scheduler
              status:
                (availableReplicas > `0`): true
