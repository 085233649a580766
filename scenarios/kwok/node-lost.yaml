# A worker whose node is lost starts again on the spare one.
apiVersion: aicr-harness/v1
kind: KwokScenario
metadata:
  name: node-lost
spec:
  recipe: h100-eks-training
  nodes: {gpu: 3}
  workloads:
    - apiVersion: batch/v1
      kind: Job
      metadata: {name: train}
      spec:
        parallelism: 2
        completions: 2
        template:
          metadata:
            labels: {aicr-harness/keeps-running: "true"}
          spec:
            restartPolicy: Never
            tolerations: [{key: nvidia.com/gpu, operator: Exists}]
            containers:
              - name: worker
                image: registry.k8s.io/pause:3.10
                resources:
                  limits: {nvidia.com/gpu: 8}
  faults:
    - loseNodeOf: train
