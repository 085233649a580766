apiVersion: chainsaw.kyverno.io/v1alpha1
kind: Test
metadata:
  name: network-operator-ocp
spec:
  timeouts:
    assert: 5m
  steps:
    - name: ready
      try:
        - assert:
            resource:
              apiVersion: mellanox.com/v1alpha1
              kind: NicClusterPolicy
              metadata:
                name: nic-cluster-policy
              status:
                state: ready
