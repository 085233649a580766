apiVersion: chainsaw.kyverno.io/v1alpha1
kind: Test
metadata:
  name: kueue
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
                name: kueue-controller-manager
                namespace: kueue-system
              status:
                (availableReplicas > `0`): true
