# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [training]}]
---
when: always
holds:
  queues.yaml:
    ClusterQueue/training:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata:
        name: training
      spec:
        namespaceSelector: {}
        resourceGroups:
          - coveredResources:
              - cpu
              - memory
              - nvidia.com/gpu
            flavors:
              - name: gpu
                resources:
                  - name: cpu
                    nominalQuota: 200k
                  - name: memory
                    nominalQuota: 2Pi
                  - name: nvidia.com/gpu
                    nominalQuota: 8192
    LocalQueue/training:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata:
        name: training
        namespace: default
      spec:
        clusterQueue: training
    ResourceFlavor/gpu:
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata:
        name: gpu
---
when: [{with: [scenario=default]}]
holds:
  queues.yaml:
    ResourceFlavor/gpu:
      spec:
        nodeLabels:
          nvidia.com/gpu.present: "true"
        tolerations:
          - operator: Exists
---
when: [{with: [scenario=scheduled]}]
holds:
  queues.yaml:
    ResourceFlavor/gpu:
      spec:
        nodeLabels:
          aicr.run/node-type: accelerated
        tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Equal
            value: present
