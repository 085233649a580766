apiVersion: chainsaw.kyverno.io/v1alpha1
kind: Test
metadata:
  name: network-operator-ocp-olm
spec:
  timeouts:
    assert: 5m
  steps:
    - name: ready
      try:
        - assert:
            resource:
              apiVersion: operators.coreos.com/v1alpha1
              kind: Subscription
              metadata:
                name: nvidia-network-operator
                namespace: nvidia-network-operator
              status:
                state: AtLatestKnown
