# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [eks]}]
---
when: always
holds:
  apiVersion: chainsaw.kyverno.io/v1alpha1
  kind: Test
  metadata:
    name: aws-efa
  spec:
    steps:
      - name: ready
        try:
          - assert:
              resource:
                apiVersion: apps/v1
                kind: DaemonSet
                metadata:
                  name: aws-efa-k8s-device-plugin
                  namespace: kube-system
                status:
                  (numberReady > `0` && numberReady == desiredNumberScheduled): true
    timeouts:
      assert: 5m
