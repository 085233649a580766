# A gang in a KAI queue. Its fields are always checked; it is placed only with --scheduler kai-scheduler=PROGRAM.
apiVersion: aicr-harness/v1
kind: KwokScenario
metadata:
  name: kai-gang
spec:
  recipe: h100-eks-training
  nodes: {gpu: 2}
  workloads:
    - apiVersion: scheduling.run.ai/v2
      kind: Queue
      metadata: {name: research}
      spec:
        resources: &resources
          cpu: {quota: -1, limit: -1, overQuotaWeight: 1}
          memory: {quota: -1, limit: -1, overQuotaWeight: 1}
          gpu: {quota: 16, limit: 16, overQuotaWeight: 1}
    - apiVersion: scheduling.run.ai/v2
      kind: Queue
      metadata: {name: training}
      spec:
        parentQueue: research
        resources: *resources
    - apiVersion: scheduling.run.ai/v2alpha2
      kind: PodGroup
      metadata: {name: train}
      spec: {queue: training, minMember: 2}
    - apiVersion: batch/v1
      kind: Job
      metadata: {name: train}
      spec:
        parallelism: 2
        completions: 2
        template:
          metadata:
            labels: {aicr-harness/keeps-running: "true", kai.scheduler/queue: training}
            annotations: {pod-group-name: train}
          spec:
            schedulerName: kai-scheduler
            restartPolicy: Never
            tolerations: [{key: nvidia.com/gpu, operator: Exists}]
            containers:
              - name: worker
                image: registry.k8s.io/pause:3.10
                resources:
                  limits: {nvidia.com/gpu: 8}
