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
    name: network-operator-ocp-olm
  spec:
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
    timeouts:
      assert: 5m
