# Kueue makes no pods of its own, so only the live lane has anything to try.
apiVersion: aicr-harness/v1
kind: OperatorModel
name: kueue
live:
  runs:
    - {kind: Deployment, names: ["*/kueue"]}
  work:
    - each: objects.LocalQueue
      let:
        name: first-job-${item.metadata.name}
        covered: >-
          ${[resource for queue in objects.ClusterQueue if queue.metadata.name == item.spec.clusterQueue
             for group in queue.spec.resourceGroups for resource in group.coveredResources]}
        hasGpus: ${'nvidia.com/gpu' in covered and [node for node in nodes if node.allocatable['nvidia.com/gpu']]}
      what: a job in Kueue's queue ${item.metadata.name}
      objects:
        - apiVersion: batch/v1
          kind: Job
          metadata:
            name: ${name}
            namespace: ${item.metadata.namespace}
            labels: {kueue.x-k8s.io/queue-name: "${item.metadata.name}"}
          spec:
            suspend: true
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: main
                    image: registry.k8s.io/pause:3.10
                    resources: "${{limits: {'nvidia.com/gpu': '1'} if hasGpus else {cpu: '100m'}}}"
      done: ${[one for one in pods if one.metadata.labels['job-name'] == name and one.spec.nodeName]}
      at: ${item}
