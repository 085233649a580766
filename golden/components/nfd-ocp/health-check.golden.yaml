# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [ocp]}]
---
when: always
holds:
  apiVersion: chainsaw.kyverno.io/v1alpha1
  kind: Test
  metadata:
    name: nfd-ocp
  spec:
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
    timeouts:
      assert: 5m
