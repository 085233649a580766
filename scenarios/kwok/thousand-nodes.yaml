# Every DaemonSet must reach each of 1,000 GPU nodes, and leave each free for a whole-node pod.
apiVersion: aicr-harness/v1
kind: KwokScenario
metadata:
  name: thousand-nodes
spec:
  recipe: h100-eks-training
  nodes: {system: 3, gpu: 1000}
