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
    name: gpu-operator-ocp-olm
  spec:
    steps:
      - name: ready
        try:
          - assert:
              resource:
                apiVersion: operators.coreos.com/v1alpha1
                kind: Subscription
                metadata:
                  name: gpu-operator-certified
                  namespace: gpu-operator
                status:
                  state: AtLatestKnown
    timeouts:
      assert: 5m
