# A job of 33 GPUs does not fit on 32, which shows that the simulated nodes can run out.
apiVersion: aicr-harness/v1
kind: KwokScenario
metadata:
  name: training-too-large
spec:
  recipe: h100-eks-training
  nodes: {gpu: 4}
  workloads:
    - apiVersion: batch/v1
      kind: Job
      metadata: {name: train}
      spec:
        parallelism: 33
        completions: 33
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
                  limits: {nvidia.com/gpu: 1}
  expect:
    unschedulable: [train]
