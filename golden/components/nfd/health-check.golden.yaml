# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: always
holds:
  apiVersion: chainsaw.kyverno.io/v1alpha1
  kind: Test
  metadata:
    name: nfd
  spec:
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
    timeouts:
      assert: 5m
