# Serving targets, in tokens per second and milliseconds. The dynamo overlay brings Dynamo.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: gb200-eks-ubuntu-inference-dynamo
spec:
  base: gb200-eks-ubuntu
  criteria:
    service: eks
    accelerator: gb200
    os: ubuntu
    intent: inference
    platform: dynamo
  validation:
    performance:
      checks: [inference-perf]
      constraints:
        - name: inference-throughput
          value: ">= 50000"
        - name: inference-ttft-p99
          value: "<= 2000"
