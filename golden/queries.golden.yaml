# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: GoldenQueries
scenarios: [default, scheduled]
nodes: ["0"]
service: [any, aks, bcm, eks, gke, kind, lke, metal3, ocp, oke]
accelerator: [any, a100, b200, gb200, gb300, h100, h200, l40, l40s, rtx-pro-6000]
intent: [any, inference, training]
os: [any, amazonlinux, cos, ol, rhel, talos, ubuntu]
platform: [any, dynamo, kubeflow, nim, runai, slurm]
---
overlays: [base, aks, gb200-any, inference, nim, training]
queries:
  - {service: [aks], accelerator: [gb200], intent: [training], platform: [nim]}
---
overlays: [base, aks, gb200-any, inference, nim]
queries:
  - {service: [aks], accelerator: [gb200], intent: [any, inference], platform: [nim]}
---
overlays: [base, aks, gb200-any, inference, training, kubeflow]
queries:
  - {service: [aks], accelerator: [gb200], intent: [inference], platform: [kubeflow]}
---
overlays: [base, aks, gb200-any, inference]
queries:
  - {service: [aks], accelerator: [gb200], intent: [inference], platform: [any, runai, slurm]}
---
overlays: [base, aks, gb200-any, training, kubeflow]
queries:
  - {service: [aks], accelerator: [gb200], intent: [any, training], platform: [kubeflow]}
---
overlays: [base, aks, gb200-any, training]
queries:
  - {service: [aks], accelerator: [gb200], intent: [training], platform: [any, runai, slurm]}
---
overlays: [base, aks, gb200-any]
queries:
  - {service: [aks], accelerator: [gb200], intent: [any], platform: [any, runai, slurm]}
---
overlays: [base, aks, inference, dynamo, gb200-any, training]
queries:
  - {service: [aks], accelerator: [gb200], intent: [training], platform: [dynamo]}
---
overlays: [base, aks, inference, dynamo, gb200-any]
queries:
  - {service: [aks], accelerator: [gb200], intent: [any, inference], platform: [dynamo]}
---
overlays: [base, aks, inference, dynamo, training]
queries:
  - {service: [aks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [dynamo]}
---
overlays: [base, aks, inference, dynamo]
queries:
  - {service: [aks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, inference], platform: [dynamo]}
---
overlays: [base, aks, inference, nim, training]
queries:
  - {service: [aks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [nim]}
---
overlays: [base, aks, inference, nim]
queries:
  - {service: [aks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, inference], platform: [nim]}
---
overlays: [base, aks, inference, training, kubeflow]
queries:
  - {service: [aks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [inference], platform: [kubeflow]}
---
overlays: [base, aks, inference]
queries:
  - {service: [aks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [inference], platform: [any, runai, slurm]}
---
overlays: [base, aks, training, kubeflow]
queries:
  - {service: [aks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, training], platform: [kubeflow]}
---
overlays: [base, aks, training]
queries:
  - {service: [aks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [any, runai, slurm]}
---
overlays: [base, aks]
named: [aks]
queries:
  - {service: [aks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any], platform: [any, runai, slurm]}
---
overlays: [base, eks, inference, nim, training]
queries:
  - {service: [eks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [nim]}
---
overlays: [base, eks, inference, nim]
queries:
  - {service: [eks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, inference], platform: [nim]}
---
overlays: [base, eks, inference, training, kubeflow]
queries:
  - {service: [eks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [inference], platform: [kubeflow]}
---
overlays: [base, eks, inference]
queries:
  - {service: [eks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [inference], platform: [any, runai, slurm]}
---
overlays: [base, eks, training, kubeflow]
queries:
  - {service: [eks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, training], platform: [kubeflow]}
---
overlays: [base, eks, training]
queries:
  - {service: [eks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [any, runai, slurm]}
---
overlays: [base, eks]
named: [eks]
queries:
  - {service: [eks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, eks, gb200-eks, gb200-eks-ubuntu]
named: [gb200-eks-ubuntu]
queries:
  - {service: [eks], accelerator: [gb200], intent: [any], os: [ubuntu], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, eks, gb200-eks]
named: [gb200-eks]
queries:
  - {service: [eks], accelerator: [gb200], intent: [any], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, gke, inference, nim, training]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [gb200], intent: [training], platform: [nim]}
---
overlays: [base, gb200-any, gke, inference, nim]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [gb200], intent: [any, inference], platform: [nim]}
---
overlays: [base, gb200-any, gke, inference, training, kubeflow]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [gb200], intent: [inference], platform: [kubeflow]}
---
overlays: [base, gb200-any, gke, inference]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [gb200], intent: [inference], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, gke, training, kubeflow]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [gb200], intent: [any, training], platform: [kubeflow]}
---
overlays: [base, gb200-any, gke, training]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [gb200], intent: [training], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, gke]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [gb200], intent: [any], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, inference, eks, gb200-eks, gb200-eks-ubuntu]
queries:
  - {service: [eks], accelerator: [gb200], intent: [inference], os: [ubuntu], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, inference, eks, gb200-eks]
queries:
  - {service: [eks], accelerator: [gb200], intent: [inference], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, inference, kind, training, kubeflow]
queries:
  - {service: [kind], accelerator: [gb200], intent: [inference], platform: [kubeflow]}
---
overlays: [base, gb200-any, inference, kind]
queries:
  - {service: [kind], accelerator: [gb200], intent: [inference], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, inference, nim, eks, gb200-eks, gb200-eks-ubuntu]
queries:
  - {service: [eks], accelerator: [gb200], intent: [any, inference], os: [ubuntu], platform: [nim]}
---
overlays: [base, gb200-any, inference, nim, eks, gb200-eks]
queries:
  - {service: [eks], accelerator: [gb200], intent: [any, inference], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [nim]}
---
overlays: [base, gb200-any, inference, nim, oke, gb200-oke, gb200-oke-ubuntu]
queries:
  - {service: [oke], accelerator: [gb200], intent: [any, inference], os: [ubuntu], platform: [nim]}
---
overlays: [base, gb200-any, inference, nim, oke, gb200-oke]
queries:
  - {service: [oke], accelerator: [gb200], intent: [any, inference], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [nim]}
---
overlays: [base, gb200-any, inference, nim, training, eks, gb200-eks, gb200-eks-training, gb200-eks-ubuntu, gb200-eks-ubuntu-training]
queries:
  - {service: [eks], accelerator: [gb200], intent: [training], os: [ubuntu], platform: [nim]}
---
overlays: [base, gb200-any, inference, nim, training, eks, gb200-eks, gb200-eks-training]
queries:
  - {service: [eks], accelerator: [gb200], intent: [training], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [nim]}
---
overlays: [base, gb200-any, inference, nim, training, oke, gb200-oke, gb200-oke-training, gb200-oke-ubuntu]
queries:
  - {service: [oke], accelerator: [gb200], intent: [training], os: [ubuntu], platform: [nim]}
---
overlays: [base, gb200-any, inference, nim, training, oke, gb200-oke, gb200-oke-training]
queries:
  - {service: [oke], accelerator: [gb200], intent: [training], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [nim]}
---
overlays: [base, gb200-any, inference, nim, training, without-monitoring, ocp, ocp-training]
queries:
  - {service: [ocp], accelerator: [gb200], intent: [training], platform: [nim]}
---
overlays: [base, gb200-any, inference, nim, training]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [gb200], intent: [training], platform: [nim]}
---
overlays: [base, gb200-any, inference, nim, without-monitoring, ocp, ocp-inference]
queries:
  - {service: [ocp], accelerator: [gb200], intent: [inference], platform: [nim]}
---
overlays: [base, gb200-any, inference, nim, without-monitoring, ocp]
queries:
  - {service: [ocp], accelerator: [gb200], intent: [any], platform: [nim]}
---
overlays: [base, gb200-any, inference, nim]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [gb200], intent: [any, inference], platform: [nim]}
---
overlays: [base, gb200-any, inference, oke, gb200-oke, gb200-oke-ubuntu]
queries:
  - {service: [oke], accelerator: [gb200], intent: [inference], os: [ubuntu], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, inference, oke, gb200-oke]
queries:
  - {service: [oke], accelerator: [gb200], intent: [inference], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, inference, training, kubeflow, eks, gb200-eks, gb200-eks-ubuntu]
queries:
  - {service: [eks], accelerator: [gb200], intent: [inference], os: [ubuntu], platform: [kubeflow]}
---
overlays: [base, gb200-any, inference, training, kubeflow, eks, gb200-eks]
queries:
  - {service: [eks], accelerator: [gb200], intent: [inference], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [kubeflow]}
---
overlays: [base, gb200-any, inference, training, kubeflow, oke, gb200-oke, gb200-oke-ubuntu]
queries:
  - {service: [oke], accelerator: [gb200], intent: [inference], os: [ubuntu], platform: [kubeflow]}
---
overlays: [base, gb200-any, inference, training, kubeflow, oke, gb200-oke]
queries:
  - {service: [oke], accelerator: [gb200], intent: [inference], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [kubeflow]}
---
overlays: [base, gb200-any, inference, training, kubeflow, without-monitoring, ocp, ocp-inference]
queries:
  - {service: [ocp], accelerator: [gb200], intent: [inference], platform: [kubeflow]}
---
overlays: [base, gb200-any, inference, training, kubeflow]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [gb200], intent: [inference], platform: [kubeflow]}
---
overlays: [base, gb200-any, inference, without-monitoring, ocp, ocp-inference]
queries:
  - {service: [ocp], accelerator: [gb200], intent: [inference], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, inference]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [gb200], intent: [inference], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, kind, inference, nim, training]
queries:
  - {service: [kind], accelerator: [gb200], intent: [training], platform: [nim]}
---
overlays: [base, gb200-any, kind, inference, nim]
queries:
  - {service: [kind], accelerator: [gb200], intent: [any, inference], platform: [nim]}
---
overlays: [base, gb200-any, kind, training, kubeflow]
queries:
  - {service: [kind], accelerator: [gb200], intent: [any, training], platform: [kubeflow]}
---
overlays: [base, gb200-any, kind, training]
queries:
  - {service: [kind], accelerator: [gb200], intent: [training], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, kind]
queries:
  - {service: [kind], accelerator: [gb200], intent: [any], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, oke, gb200-oke, gb200-oke-ubuntu]
named: [gb200-oke-ubuntu]
queries:
  - {service: [oke], accelerator: [gb200], intent: [any], os: [ubuntu], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, oke, gb200-oke]
named: [gb200-oke]
queries:
  - {service: [oke], accelerator: [gb200], intent: [any], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, training, eks, gb200-eks, gb200-eks-training, gb200-eks-ubuntu, gb200-eks-ubuntu-training]
named: [gb200-eks-ubuntu-training]
queries:
  - {service: [eks], accelerator: [gb200], intent: [training], os: [ubuntu], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, training, eks, gb200-eks, gb200-eks-training]
named: [gb200-eks-training]
queries:
  - {service: [eks], accelerator: [gb200], intent: [training], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, training, kubeflow, eks, gb200-eks, gb200-eks-training, gb200-eks-ubuntu, gb200-eks-ubuntu-training, gb200-eks-ubuntu-training-kubeflow]
named: [gb200-eks-ubuntu-training-kubeflow]
queries:
  - {service: [eks], accelerator: [gb200], intent: [training], os: [ubuntu], platform: [kubeflow]}
---
overlays: [base, gb200-any, training, kubeflow, eks, gb200-eks, gb200-eks-training]
queries:
  - {service: [eks], accelerator: [gb200], intent: [training], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [kubeflow]}
---
overlays: [base, gb200-any, training, kubeflow, eks, gb200-eks, gb200-eks-ubuntu]
queries:
  - {service: [eks], accelerator: [gb200], intent: [any], os: [ubuntu], platform: [kubeflow]}
---
overlays: [base, gb200-any, training, kubeflow, eks, gb200-eks]
queries:
  - {service: [eks], accelerator: [gb200], intent: [any], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [kubeflow]}
---
overlays: [base, gb200-any, training, kubeflow, oke, gb200-oke, gb200-oke-training, gb200-oke-ubuntu]
queries:
  - {service: [oke], accelerator: [gb200], intent: [training], os: [ubuntu], platform: [kubeflow]}
---
overlays: [base, gb200-any, training, kubeflow, oke, gb200-oke, gb200-oke-training]
queries:
  - {service: [oke], accelerator: [gb200], intent: [training], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [kubeflow]}
---
overlays: [base, gb200-any, training, kubeflow, oke, gb200-oke, gb200-oke-ubuntu]
queries:
  - {service: [oke], accelerator: [gb200], intent: [any], os: [ubuntu], platform: [kubeflow]}
---
overlays: [base, gb200-any, training, kubeflow, oke, gb200-oke]
queries:
  - {service: [oke], accelerator: [gb200], intent: [any], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [kubeflow]}
---
overlays: [base, gb200-any, training, kubeflow, without-monitoring, ocp, ocp-training]
queries:
  - {service: [ocp], accelerator: [gb200], intent: [training], platform: [kubeflow]}
---
overlays: [base, gb200-any, training, kubeflow, without-monitoring, ocp]
queries:
  - {service: [ocp], accelerator: [gb200], intent: [any], platform: [kubeflow]}
---
overlays: [base, gb200-any, training, kubeflow]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [gb200], intent: [any, training], platform: [kubeflow]}
---
overlays: [base, gb200-any, training, oke, gb200-oke, gb200-oke-training, gb200-oke-ubuntu]
queries:
  - {service: [oke], accelerator: [gb200], intent: [training], os: [ubuntu], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, training, oke, gb200-oke, gb200-oke-training]
named: [gb200-oke-training]
queries:
  - {service: [oke], accelerator: [gb200], intent: [training], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, training, without-monitoring, ocp, ocp-training]
queries:
  - {service: [ocp], accelerator: [gb200], intent: [training], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, training]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [gb200], intent: [training], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any, without-monitoring, ocp]
queries:
  - {service: [ocp], accelerator: [gb200], intent: [any], platform: [any, runai, slurm]}
---
overlays: [base, gb200-any]
named: [gb200-any]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [gb200], intent: [any], platform: [any, runai, slurm]}
---
overlays: [base, gke, inference, nim, training]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [nim]}
---
overlays: [base, gke, inference, nim]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, inference], platform: [nim]}
---
overlays: [base, gke, inference, training, kubeflow]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [inference], platform: [kubeflow]}
---
overlays: [base, gke, inference]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [inference], platform: [any, runai, slurm]}
---
overlays: [base, gke, training, kubeflow]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, training], platform: [kubeflow]}
---
overlays: [base, gke, training]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [any, runai, slurm]}
---
overlays: [base, gke]
context: [service=gke]
named: [gke]
queries:
  - {service: [gke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, aks, h100-aks, h100-aks-ubuntu]
named: [h100-aks-ubuntu]
queries:
  - {service: [aks], accelerator: [h100], intent: [any], os: [ubuntu], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, aks, h100-aks]
named: [h100-aks]
queries:
  - {service: [aks], accelerator: [h100], intent: [any], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, eks, h100-eks, h100-eks-ubuntu]
named: [h100-eks-ubuntu]
queries:
  - {service: [eks], accelerator: [h100], intent: [any], os: [ubuntu], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, eks, h100-eks]
named: [h100-eks]
queries:
  - {service: [eks], accelerator: [h100], intent: [any], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, gke, h100-gke, h100-gke-cos]
context: [service=gke]
named: [h100-gke-cos]
queries:
  - {service: [gke], accelerator: [h100], intent: [any], os: [cos], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, gke, h100-gke]
context: [service=gke]
named: [h100-gke]
queries:
  - {service: [gke], accelerator: [h100], intent: [any], os: [any, amazonlinux, ol, rhel, talos, ubuntu], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, inference, aks, h100-aks, h100-aks-ubuntu]
queries:
  - {service: [aks], accelerator: [h100], intent: [inference], os: [ubuntu], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, inference, aks, h100-aks]
queries:
  - {service: [aks], accelerator: [h100], intent: [inference], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, inference, eks, h100-eks, h100-eks-ubuntu]
queries:
  - {service: [eks], accelerator: [h100], intent: [inference], os: [ubuntu], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, inference, eks, h100-eks]
queries:
  - {service: [eks], accelerator: [h100], intent: [inference], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, inference, gke, h100-gke, h100-gke-cos]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [h100], intent: [inference], os: [cos], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, inference, gke, h100-gke]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [h100], intent: [inference], os: [any, amazonlinux, ol, rhel, talos, ubuntu], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, inference, kind, h100-kind]
queries:
  - {service: [kind], accelerator: [h100], intent: [inference], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, inference, nim, aks, h100-aks, h100-aks-ubuntu]
queries:
  - {service: [aks], accelerator: [h100], intent: [any, inference], os: [ubuntu], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, aks, h100-aks]
queries:
  - {service: [aks], accelerator: [h100], intent: [any, inference], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, eks, h100-eks, h100-eks-ubuntu, h100-eks-ubuntu-inference-nim]
named: [h100-eks-ubuntu-inference-nim]
queries:
  - {service: [eks], accelerator: [h100], intent: [inference], os: [ubuntu], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, eks, h100-eks, h100-eks-ubuntu]
queries:
  - {service: [eks], accelerator: [h100], intent: [any], os: [ubuntu], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, eks, h100-eks]
queries:
  - {service: [eks], accelerator: [h100], intent: [any, inference], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, gke, h100-gke, h100-gke-cos]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [h100], intent: [any, inference], os: [cos], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, gke, h100-gke]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [h100], intent: [any, inference], os: [any, amazonlinux, ol, rhel, talos, ubuntu], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, kind, h100-kind]
queries:
  - {service: [kind], accelerator: [h100], intent: [any, inference], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, oke, training]
queries:
  - {service: [oke], accelerator: [h100], intent: [training], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, oke]
queries:
  - {service: [oke], accelerator: [h100], intent: [any, inference], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, training, aks, h100-aks, h100-aks-training, h100-aks-ubuntu, h100-aks-ubuntu-training]
queries:
  - {service: [aks], accelerator: [h100], intent: [training], os: [ubuntu], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, training, aks, h100-aks, h100-aks-training]
queries:
  - {service: [aks], accelerator: [h100], intent: [training], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, training, eks, h100-eks, h100-eks-training, h100-eks-ubuntu, h100-eks-ubuntu-training]
queries:
  - {service: [eks], accelerator: [h100], intent: [training], os: [ubuntu], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, training, eks, h100-eks, h100-eks-training]
queries:
  - {service: [eks], accelerator: [h100], intent: [training], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, training, gke, h100-gke, h100-gke-cos, h100-gke-cos-training]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [h100], intent: [training], os: [cos], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, training, gke, h100-gke]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [h100], intent: [training], os: [any, amazonlinux, ol, rhel, talos, ubuntu], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, training, kind, h100-kind, h100-kind-training]
queries:
  - {service: [kind], accelerator: [h100], intent: [training], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, training, without-monitoring, ocp, ocp-training, h100-ocp-training]
queries:
  - {service: [ocp], accelerator: [h100], intent: [training], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, training]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [h100], intent: [training], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, without-monitoring, ocp, ocp-inference]
queries:
  - {service: [ocp], accelerator: [h100], intent: [inference], platform: [nim]}
---
overlays: [base, h100-any, inference, nim, without-monitoring, ocp]
queries:
  - {service: [ocp], accelerator: [h100], intent: [any], platform: [nim]}
---
overlays: [base, h100-any, inference, nim]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [h100], intent: [any, inference], platform: [nim]}
---
overlays: [base, h100-any, inference, oke]
queries:
  - {service: [oke], accelerator: [h100], intent: [inference], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, inference, training, kubeflow, aks, h100-aks, h100-aks-ubuntu]
queries:
  - {service: [aks], accelerator: [h100], intent: [inference], os: [ubuntu], platform: [kubeflow]}
---
overlays: [base, h100-any, inference, training, kubeflow, aks, h100-aks]
queries:
  - {service: [aks], accelerator: [h100], intent: [inference], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [kubeflow]}
---
overlays: [base, h100-any, inference, training, kubeflow, eks, h100-eks, h100-eks-ubuntu]
queries:
  - {service: [eks], accelerator: [h100], intent: [inference], os: [ubuntu], platform: [kubeflow]}
---
overlays: [base, h100-any, inference, training, kubeflow, eks, h100-eks]
queries:
  - {service: [eks], accelerator: [h100], intent: [inference], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [kubeflow]}
---
overlays: [base, h100-any, inference, training, kubeflow, gke, h100-gke, h100-gke-cos]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [h100], intent: [inference], os: [cos], platform: [kubeflow]}
---
overlays: [base, h100-any, inference, training, kubeflow, gke, h100-gke]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [h100], intent: [inference], os: [any, amazonlinux, ol, rhel, talos, ubuntu], platform: [kubeflow]}
---
overlays: [base, h100-any, inference, training, kubeflow, kind, h100-kind]
queries:
  - {service: [kind], accelerator: [h100], intent: [inference], platform: [kubeflow]}
---
overlays: [base, h100-any, inference, training, kubeflow, oke]
queries:
  - {service: [oke], accelerator: [h100], intent: [inference], platform: [kubeflow]}
---
overlays: [base, h100-any, inference, training, kubeflow, without-monitoring, ocp, ocp-inference]
queries:
  - {service: [ocp], accelerator: [h100], intent: [inference], platform: [kubeflow]}
---
overlays: [base, h100-any, inference, training, kubeflow]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [h100], intent: [inference], platform: [kubeflow]}
---
overlays: [base, h100-any, inference, without-monitoring, ocp, ocp-inference]
queries:
  - {service: [ocp], accelerator: [h100], intent: [inference], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, inference]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [h100], intent: [inference], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, kind, h100-kind]
named: [h100-kind]
queries:
  - {service: [kind], accelerator: [h100], intent: [any], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, oke, training]
queries:
  - {service: [oke], accelerator: [h100], intent: [training], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, oke]
queries:
  - {service: [oke], accelerator: [h100], intent: [any], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, training, aks, h100-aks, h100-aks-training, h100-aks-ubuntu, h100-aks-ubuntu-training]
named: [h100-aks-ubuntu-training]
queries:
  - {service: [aks], accelerator: [h100], intent: [training], os: [ubuntu], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, training, aks, h100-aks, h100-aks-training]
named: [h100-aks-training]
queries:
  - {service: [aks], accelerator: [h100], intent: [training], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, training, eks, h100-eks, h100-eks-training, h100-eks-ubuntu, h100-eks-ubuntu-training]
named: [h100-eks-ubuntu-training]
queries:
  - {service: [eks], accelerator: [h100], intent: [training], os: [ubuntu], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, training, eks, h100-eks, h100-eks-training]
named: [h100-eks-training]
queries:
  - {service: [eks], accelerator: [h100], intent: [training], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, training, gke, h100-gke, h100-gke-cos, h100-gke-cos-training]
context: [service=gke]
named: [h100-gke-cos-training]
queries:
  - {service: [gke], accelerator: [h100], intent: [training], os: [cos], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, training, gke, h100-gke]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [h100], intent: [training], os: [any, amazonlinux, ol, rhel, talos, ubuntu], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, training, kind, h100-kind, h100-kind-training]
named: [h100-kind-training]
queries:
  - {service: [kind], accelerator: [h100], intent: [training], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, training, kubeflow, aks, h100-aks, h100-aks-training, h100-aks-ubuntu, h100-aks-ubuntu-training]
queries:
  - {service: [aks], accelerator: [h100], intent: [training], os: [ubuntu], platform: [kubeflow]}
---
overlays: [base, h100-any, training, kubeflow, aks, h100-aks, h100-aks-training]
queries:
  - {service: [aks], accelerator: [h100], intent: [training], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [kubeflow]}
---
overlays: [base, h100-any, training, kubeflow, aks, h100-aks, h100-aks-ubuntu]
queries:
  - {service: [aks], accelerator: [h100], intent: [any], os: [ubuntu], platform: [kubeflow]}
---
overlays: [base, h100-any, training, kubeflow, aks, h100-aks]
queries:
  - {service: [aks], accelerator: [h100], intent: [any], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [kubeflow]}
---
overlays: [base, h100-any, training, kubeflow, eks, h100-eks, h100-eks-training, h100-eks-ubuntu, h100-eks-ubuntu-training, h100-eks-ubuntu-training-kubeflow]
named: [h100-eks-ubuntu-training-kubeflow]
queries:
  - {service: [eks], accelerator: [h100], intent: [training], os: [ubuntu], platform: [kubeflow]}
---
overlays: [base, h100-any, training, kubeflow, eks, h100-eks, h100-eks-training]
queries:
  - {service: [eks], accelerator: [h100], intent: [training], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [kubeflow]}
---
overlays: [base, h100-any, training, kubeflow, eks, h100-eks, h100-eks-ubuntu]
queries:
  - {service: [eks], accelerator: [h100], intent: [any], os: [ubuntu], platform: [kubeflow]}
---
overlays: [base, h100-any, training, kubeflow, eks, h100-eks]
queries:
  - {service: [eks], accelerator: [h100], intent: [any], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [kubeflow]}
---
overlays: [base, h100-any, training, kubeflow, gke, h100-gke, h100-gke-cos, h100-gke-cos-training, h100-gke-cos-training-kubeflow]
context: [service=gke]
named: [h100-gke-cos-training-kubeflow]
queries:
  - {service: [gke], accelerator: [h100], intent: [training], os: [cos], platform: [kubeflow]}
---
overlays: [base, h100-any, training, kubeflow, gke, h100-gke, h100-gke-cos]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [h100], intent: [any], os: [cos], platform: [kubeflow]}
---
overlays: [base, h100-any, training, kubeflow, gke, h100-gke]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [h100], intent: [any, training], os: [any, amazonlinux, ol, rhel, talos, ubuntu], platform: [kubeflow]}
---
overlays: [base, h100-any, training, kubeflow, kind, h100-kind, h100-kind-training]
queries:
  - {service: [kind], accelerator: [h100], intent: [training], platform: [kubeflow]}
---
overlays: [base, h100-any, training, kubeflow, kind, h100-kind]
queries:
  - {service: [kind], accelerator: [h100], intent: [any], platform: [kubeflow]}
---
overlays: [base, h100-any, training, kubeflow, oke]
queries:
  - {service: [oke], accelerator: [h100], intent: [any, training], platform: [kubeflow]}
---
overlays: [base, h100-any, training, kubeflow, without-monitoring, ocp, ocp-training, h100-ocp-training]
queries:
  - {service: [ocp], accelerator: [h100], intent: [training], platform: [kubeflow]}
---
overlays: [base, h100-any, training, kubeflow, without-monitoring, ocp]
queries:
  - {service: [ocp], accelerator: [h100], intent: [any], platform: [kubeflow]}
---
overlays: [base, h100-any, training, kubeflow]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [h100], intent: [any, training], platform: [kubeflow]}
---
overlays: [base, h100-any, training, without-monitoring, ocp, ocp-training, h100-ocp-training]
named: [h100-ocp-training]
queries:
  - {service: [ocp], accelerator: [h100], intent: [training], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, training]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [h100], intent: [training], platform: [any, runai, slurm]}
---
overlays: [base, h100-any, without-monitoring, ocp]
queries:
  - {service: [ocp], accelerator: [h100], intent: [any], platform: [any, runai, slurm]}
---
overlays: [base, h100-any]
named: [h100-any]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [h100], intent: [any], platform: [any, runai, slurm]}
---
overlays: [base, inference, dynamo, eks, training]
queries:
  - {service: [eks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [dynamo]}
---
overlays: [base, inference, dynamo, eks]
queries:
  - {service: [eks], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, inference], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, eks, gb200-eks, gb200-eks-ubuntu, gb200-eks-ubuntu-inference-dynamo]
named: [gb200-eks-ubuntu-inference-dynamo]
queries:
  - {service: [eks], accelerator: [gb200], intent: [inference], os: [ubuntu], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, eks, gb200-eks, gb200-eks-ubuntu]
queries:
  - {service: [eks], accelerator: [gb200], intent: [any], os: [ubuntu], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, eks, gb200-eks]
queries:
  - {service: [eks], accelerator: [gb200], intent: [any, inference], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, gke, training]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [gb200], intent: [training], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, gke]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [gb200], intent: [any, inference], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, kind, training]
queries:
  - {service: [kind], accelerator: [gb200], intent: [training], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, kind]
queries:
  - {service: [kind], accelerator: [gb200], intent: [any, inference], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, oke, gb200-oke, gb200-oke-ubuntu, gb200-oke-ubuntu-inference-dynamo]
named: [gb200-oke-ubuntu-inference-dynamo]
queries:
  - {service: [oke], accelerator: [gb200], intent: [inference], os: [ubuntu], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, oke, gb200-oke, gb200-oke-ubuntu]
queries:
  - {service: [oke], accelerator: [gb200], intent: [any], os: [ubuntu], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, oke, gb200-oke]
queries:
  - {service: [oke], accelerator: [gb200], intent: [any, inference], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, training, eks, gb200-eks, gb200-eks-training, gb200-eks-ubuntu, gb200-eks-ubuntu-training]
queries:
  - {service: [eks], accelerator: [gb200], intent: [training], os: [ubuntu], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, training, eks, gb200-eks, gb200-eks-training]
queries:
  - {service: [eks], accelerator: [gb200], intent: [training], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, training, oke, gb200-oke, gb200-oke-training, gb200-oke-ubuntu]
queries:
  - {service: [oke], accelerator: [gb200], intent: [training], os: [ubuntu], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, training, oke, gb200-oke, gb200-oke-training]
queries:
  - {service: [oke], accelerator: [gb200], intent: [training], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, training, without-monitoring, ocp, ocp-training]
queries:
  - {service: [ocp], accelerator: [gb200], intent: [training], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, training]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [gb200], intent: [training], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, without-monitoring, ocp, ocp-inference]
queries:
  - {service: [ocp], accelerator: [gb200], intent: [inference], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any, without-monitoring, ocp]
queries:
  - {service: [ocp], accelerator: [gb200], intent: [any], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gb200-any]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [gb200], intent: [any, inference], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gke, training]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [dynamo]}
---
overlays: [base, inference, dynamo, gke]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, inference], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, aks, h100-aks, h100-aks-ubuntu, h100-aks-ubuntu-inference-dynamo]
named: [h100-aks-ubuntu-inference-dynamo]
queries:
  - {service: [aks], accelerator: [h100], intent: [inference], os: [ubuntu], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, aks, h100-aks, h100-aks-ubuntu]
queries:
  - {service: [aks], accelerator: [h100], intent: [any], os: [ubuntu], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, aks, h100-aks]
queries:
  - {service: [aks], accelerator: [h100], intent: [any, inference], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, eks, h100-eks, h100-eks-ubuntu, h100-eks-ubuntu-inference-dynamo]
named: [h100-eks-ubuntu-inference-dynamo]
queries:
  - {service: [eks], accelerator: [h100], intent: [inference], os: [ubuntu], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, eks, h100-eks, h100-eks-ubuntu]
queries:
  - {service: [eks], accelerator: [h100], intent: [any], os: [ubuntu], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, eks, h100-eks]
queries:
  - {service: [eks], accelerator: [h100], intent: [any, inference], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, gke, h100-gke, h100-gke-cos, h100-gke-cos-inference-dynamo]
context: [service=gke]
named: [h100-gke-cos-inference-dynamo]
queries:
  - {service: [gke], accelerator: [h100], intent: [inference], os: [cos], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, gke, h100-gke, h100-gke-cos]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [h100], intent: [any], os: [cos], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, gke, h100-gke]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [h100], intent: [any, inference], os: [any, amazonlinux, ol, rhel, talos, ubuntu], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, kind, h100-kind, h100-kind-inference-dynamo]
named: [h100-kind-inference-dynamo]
queries:
  - {service: [kind], accelerator: [h100], intent: [inference], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, kind, h100-kind]
queries:
  - {service: [kind], accelerator: [h100], intent: [any], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, oke, training]
queries:
  - {service: [oke], accelerator: [h100], intent: [training], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, oke]
queries:
  - {service: [oke], accelerator: [h100], intent: [any, inference], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, training, aks, h100-aks, h100-aks-training, h100-aks-ubuntu, h100-aks-ubuntu-training]
queries:
  - {service: [aks], accelerator: [h100], intent: [training], os: [ubuntu], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, training, aks, h100-aks, h100-aks-training]
queries:
  - {service: [aks], accelerator: [h100], intent: [training], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, training, eks, h100-eks, h100-eks-training, h100-eks-ubuntu, h100-eks-ubuntu-training]
queries:
  - {service: [eks], accelerator: [h100], intent: [training], os: [ubuntu], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, training, eks, h100-eks, h100-eks-training]
queries:
  - {service: [eks], accelerator: [h100], intent: [training], os: [any, amazonlinux, cos, ol, rhel, talos], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, training, gke, h100-gke, h100-gke-cos, h100-gke-cos-training]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [h100], intent: [training], os: [cos], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, training, gke, h100-gke]
context: [service=gke]
queries:
  - {service: [gke], accelerator: [h100], intent: [training], os: [any, amazonlinux, ol, rhel, talos, ubuntu], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, training, kind, h100-kind, h100-kind-training]
queries:
  - {service: [kind], accelerator: [h100], intent: [training], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, training, without-monitoring, ocp, ocp-training, h100-ocp-training]
queries:
  - {service: [ocp], accelerator: [h100], intent: [training], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, training]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [h100], intent: [training], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, without-monitoring, ocp, ocp-inference]
queries:
  - {service: [ocp], accelerator: [h100], intent: [inference], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any, without-monitoring, ocp]
queries:
  - {service: [ocp], accelerator: [h100], intent: [any], platform: [dynamo]}
---
overlays: [base, inference, dynamo, h100-any]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [h100], intent: [any, inference], platform: [dynamo]}
---
overlays: [base, inference, dynamo, kind, training]
queries:
  - {service: [kind], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [dynamo]}
---
overlays: [base, inference, dynamo, kind]
queries:
  - {service: [kind], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, inference], platform: [dynamo]}
---
overlays: [base, inference, dynamo, oke, training]
queries:
  - {service: [oke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [dynamo]}
---
overlays: [base, inference, dynamo, oke]
queries:
  - {service: [oke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, inference], platform: [dynamo]}
---
overlays: [base, inference, dynamo, training, without-monitoring, ocp, ocp-training]
queries:
  - {service: [ocp], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [dynamo]}
---
overlays: [base, inference, dynamo, training]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [dynamo]}
---
overlays: [base, inference, dynamo, without-monitoring, ocp, ocp-inference]
queries:
  - {service: [ocp], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [inference], platform: [dynamo]}
---
overlays: [base, inference, dynamo, without-monitoring, ocp]
queries:
  - {service: [ocp], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any], platform: [dynamo]}
---
overlays: [base, inference, dynamo]
named: [dynamo]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, inference], platform: [dynamo]}
---
overlays: [base, inference, kind, training, kubeflow]
queries:
  - {service: [kind], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [inference], platform: [kubeflow]}
---
overlays: [base, inference, kind]
queries:
  - {service: [kind], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [inference], platform: [any, runai, slurm]}
---
overlays: [base, inference, nim, oke, training]
queries:
  - {service: [oke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [nim]}
---
overlays: [base, inference, nim, oke]
queries:
  - {service: [oke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, inference], platform: [nim]}
---
overlays: [base, inference, nim, training, without-monitoring, ocp, ocp-training]
queries:
  - {service: [ocp], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [nim]}
---
overlays: [base, inference, nim, training]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [nim]}
---
overlays: [base, inference, nim, without-monitoring, ocp, ocp-inference]
queries:
  - {service: [ocp], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [inference], platform: [nim]}
---
overlays: [base, inference, nim, without-monitoring, ocp]
queries:
  - {service: [ocp], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any], platform: [nim]}
---
overlays: [base, inference, nim]
named: [nim]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, inference], platform: [nim]}
---
overlays: [base, inference, oke]
queries:
  - {service: [oke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [inference], platform: [any, runai, slurm]}
---
overlays: [base, inference, training, kubeflow, oke]
queries:
  - {service: [oke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [inference], platform: [kubeflow]}
---
overlays: [base, inference, training, kubeflow, without-monitoring, ocp, ocp-inference]
queries:
  - {service: [ocp], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [inference], platform: [kubeflow]}
---
overlays: [base, inference, training, kubeflow]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [inference], platform: [kubeflow]}
---
overlays: [base, inference, without-monitoring, ocp, ocp-inference]
named: [ocp-inference]
queries:
  - {service: [ocp], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [inference], platform: [any, runai, slurm]}
---
overlays: [base, inference]
named: [inference]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [inference], platform: [any, runai, slurm]}
---
overlays: [base, kind, inference, nim, training]
queries:
  - {service: [kind], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [nim]}
---
overlays: [base, kind, inference, nim]
queries:
  - {service: [kind], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, inference], platform: [nim]}
---
overlays: [base, kind, training, kubeflow]
queries:
  - {service: [kind], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, training], platform: [kubeflow]}
---
overlays: [base, kind, training]
queries:
  - {service: [kind], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [any, runai, slurm]}
---
overlays: [base, kind]
named: [kind]
queries:
  - {service: [kind], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any], platform: [any, runai, slurm]}
---
overlays: [base, oke, training]
queries:
  - {service: [oke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [any, runai, slurm]}
---
overlays: [base, oke]
named: [oke]
queries:
  - {service: [oke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any], platform: [any, runai, slurm]}
---
overlays: [base, training, kubeflow, oke]
queries:
  - {service: [oke], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, training], platform: [kubeflow]}
---
overlays: [base, training, kubeflow, without-monitoring, ocp, ocp-training]
queries:
  - {service: [ocp], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [kubeflow]}
---
overlays: [base, training, kubeflow, without-monitoring, ocp]
queries:
  - {service: [ocp], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any], platform: [kubeflow]}
---
overlays: [base, training, kubeflow]
named: [kubeflow]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any, training], platform: [kubeflow]}
---
overlays: [base, training, without-monitoring, ocp, ocp-training]
named: [ocp-training]
queries:
  - {service: [ocp], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [any, runai, slurm]}
---
overlays: [base, training]
named: [training]
queries:
  - {service: [any, bcm, lke, metal3], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [training], platform: [any, runai, slurm]}
---
overlays: [base, without-monitoring, ocp]
named: [ocp]
queries:
  - {service: [ocp], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any], platform: [any, runai, slurm]}
---
overlays: [base]
queries:
  - {service: [any], accelerator: [any], intent: [any], os: [any], platform: [runai, slurm]}
  - {service: [any], accelerator: [any], intent: [any], os: [amazonlinux, cos, ol, rhel, talos, ubuntu], platform: [any, runai, slurm]}
  - {service: [any], accelerator: [a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any], platform: [any, runai, slurm]}
  - {service: [bcm, lke, metal3], accelerator: [any, a100, b200, gb300, h200, l40, l40s, rtx-pro-6000], intent: [any], platform: [any, runai, slurm]}
