# Serving targets, in tokens per second and milliseconds. The dynamo overlay brings Dynamo.
apiVersion: aicr.run/v1alpha2
kind: RecipeMetadata
metadata:
  name: h100-gke-cos-inference-dynamo
spec:
  base: h100-gke-cos
  criteria:
    service: gke
    accelerator: h100
    os: cos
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
