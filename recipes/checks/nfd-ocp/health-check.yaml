apiVersion: chainsaw.kyverno.io/v1alpha1
kind: Test
metadata:
  name: nfd-ocp
spec:
  timeouts:
    assert: 5m
  steps:
    - name: ready
      try:
        - assert:
            resource:
              apiVersion: apps/v1
              kind: DaemonSet
              metadata:
                name: nfd-worker
                namespace: openshift-nfd
              status:
                (numberReady > `0`): true
