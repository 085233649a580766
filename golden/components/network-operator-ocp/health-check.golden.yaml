# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [h100-ocp-training]}]
---
when: always
holds:
  apiVersion: chainsaw.kyverno.io/v1alpha1
  kind: Test
  metadata:
    name: network-operator-ocp
  spec:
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
    timeouts:
      assert: 5m
