# Serving targets, in tokens per second and milliseconds. The dynamo overlay brings Dynamo.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-aks-ubuntu-inference-dynamo
spec:
  base: h100-aks-ubuntu
  criteria:
    service: aks
    accelerator: h100
    os: ubuntu
    intent: inference
    platform: dynamo
  validation:
    performance:
      checks: [inference-perf]
      constraints:
        - name: inference-throughput
          value: ">= 40000"
        - name: inference-ttft-p99
          value: "<= 2000"
