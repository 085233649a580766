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
    name: gpu-operator-ocp
  spec:
    steps:
      - name: ready
        try:
          - assert:
              resource:
                apiVersion: nvidia.com/v1
                kind: ClusterPolicy
                metadata:
                  name: cluster-policy
                status:
                  state: ready
    timeouts:
      assert: 5m
