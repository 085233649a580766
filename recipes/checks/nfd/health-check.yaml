apiVersion: chainsaw.kyverno.io/v1alpha1
kind: Test
metadata:
  name: nfd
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
                name: nfd-node-feature-discovery-master
                namespace: node-feature-discovery
              status:
                (availableReplicas > `0`): true
        - assert:
            resource:
              apiVersion: apps/v1
              kind: DaemonSet
              metadata:
                name: nfd-node-feature-discovery-worker
                namespace: node-feature-discovery
              status:
                (numberReady > `0` && numberReady == desiredNumberScheduled): true
