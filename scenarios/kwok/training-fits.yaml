# A job that takes every GPU of four nodes starts beside the bundle.
apiVersion: aicr-harness/v1
kind: KwokScenario
metadata:
  name: training-fits
spec:
  recipe: h100-eks-training
  nodes: {gpu: 4}
  workloads:
    - apiVersion: batch/v1
      kind: Job
      metadata: {name: train}
      spec:
        parallelism: 4
        completions: 4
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
