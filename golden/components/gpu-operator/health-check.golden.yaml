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
    name: gpu-operator
  spec:
    steps:
      - name: ready
        try:
          - assert:
              resource:
                apiVersion: apps/v1
                kind: Deployment
                metadata:
                  name: gpu-operator
                  namespace: gpu-operator
                status:
                  (availableReplicas > `0`): true
    timeouts:
      assert: 5m
