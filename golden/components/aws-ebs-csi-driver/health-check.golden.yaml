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
    name: aws-ebs-csi-driver
  spec:
    steps:
      - name: ready
        try:
          - assert:
              resource:
                apiVersion: apps/v1
                kind: Deployment
                metadata:
                  name: ebs-csi-controller
                  namespace: kube-system
                status:
                  (availableReplicas > `0`): true
          - assert:
              resource:
                apiVersion: apps/v1
                kind: DaemonSet
                metadata:
                  name: ebs-csi-node
                  namespace: kube-system
                status:
                  (numberReady > `0` && numberReady == desiredNumberScheduled): true
    timeouts:
      assert: 5m
