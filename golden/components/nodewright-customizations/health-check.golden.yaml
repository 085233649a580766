# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present:
  - {with: [h100-aks-ubuntu]}
  - {with: [gb200-eks-ubuntu]}
  - {with: [h100-eks-ubuntu]}
---
when: always
holds:
  apiVersion: chainsaw.kyverno.io/v1alpha1
  kind: Test
  metadata:
    name: nodewright-customizations
  spec:
    steps:
      - name: ready
        try:
          - assert:
              resource:
                apiVersion: skyhook.nvidia.com/v1alpha1
                kind: Skyhook
                metadata:
                  name: tuned
                status:
                  status: complete
    timeouts:
      assert: 30m
