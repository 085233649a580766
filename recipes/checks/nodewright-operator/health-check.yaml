apiVersion: chainsaw.kyverno.io/v1alpha1
kind: Test
metadata:
  name: nodewright-operator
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
                name: skyhook-operator-controller-manager
                namespace: skyhook
              status:
                (availableReplicas > `0`): true
