# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when:
  - {with: [dynamo, gb200-eks-ubuntu-training]}
  - {with: [dynamo, h100-eks-ubuntu-training]}
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - dynamo-platform
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when:
  - {with: [dynamo, gb200-eks-ubuntu], without: [gb200-eks-training]}
  - {with: [dynamo, h100-eks-ubuntu], without: [h100-eks-training]}
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - dynamo-platform
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when:
  - {with: [gb200-eks-ubuntu, inference, kubeflow]}
  - {with: [h100-eks-ubuntu, inference, kubeflow]}
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - kubeflow-trainer
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when:
  - {with: [gb200-eks-ubuntu, inference], without: [dynamo, nim, training]}
  - {with: [h100-eks-ubuntu, inference], without: [dynamo, nim, training]}
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when:
  - {with: [gb200-eks-ubuntu, kubeflow], without: [inference]}
  - {with: [h100-eks-ubuntu, kubeflow], without: [inference]}
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - kueue
  - nfd
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - kubeflow-trainer
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when:
  - {with: [gb200-eks-ubuntu, nim], without: [training]}
  - {with: [h100-eks-ubuntu, nim], without: [h100-eks-training]}
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - k8s-nim-operator
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when:
  - {with: [gb200-eks-ubuntu-training, nim]}
  - {with: [h100-eks-ubuntu-training, nim]}
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - k8s-nim-operator
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when:
  - {with: [gb200-eks-ubuntu-training], without: [gb200-eks-ubuntu-training-kubeflow, inference]}
  - {with: [h100-eks-ubuntu-training], without: [h100-eks-ubuntu-training-kubeflow, inference]}
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - kueue
  - nfd
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when:
  - {with: [gb200-eks-ubuntu], without: [inference, training]}
  - {with: [h100-eks-ubuntu], without: [inference, training]}
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - nfd
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [aks, dynamo, training], without: [h100-aks-ubuntu]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - network-operator
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - dynamo-platform
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [aks, dynamo], without: [h100-aks-ubuntu, training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - network-operator
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - dynamo-platform
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [aks, inference, kubeflow], without: [h100-aks-ubuntu]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - network-operator
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - kubeflow-trainer
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [aks, inference], without: [dynamo, h100-aks-ubuntu, nim, training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - network-operator
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [aks, kubeflow], without: [h100-aks-ubuntu, inference]}]
holds:
  - cert-manager
  - kueue
  - nfd
  - network-operator
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - kubeflow-trainer
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [aks, nim, training], without: [h100-aks-ubuntu]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - network-operator
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - k8s-nim-operator
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [aks, nim], without: [h100-aks-ubuntu, training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - network-operator
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - k8s-nim-operator
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [aks, training], without: [h100-aks-ubuntu, inference, kubeflow]}]
holds:
  - cert-manager
  - kueue
  - nfd
  - network-operator
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [aks], without: [h100-aks-ubuntu, inference, training]}]
holds:
  - cert-manager
  - nfd
  - network-operator
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [dynamo, eks, training], without: [gb200-eks-ubuntu, h100-eks-ubuntu]}]
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - dynamo-platform
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [dynamo, eks], without: [gb200-eks-ubuntu, h100-eks-ubuntu, training]}]
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - dynamo-platform
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [dynamo, h100-aks-ubuntu-training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - network-operator
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - dynamo-platform
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [dynamo, h100-aks-ubuntu], without: [h100-aks-training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - network-operator
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - dynamo-platform
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [dynamo, h100-gke-cos-training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - gke-nccl-tcpxo
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - dynamo-platform
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [dynamo, h100-gke-cos], without: [h100-gke-cos-training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - gke-nccl-tcpxo
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - dynamo-platform
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [dynamo, h100-ocp-training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd-ocp-olm
  - nfd-ocp
  - gpu-operator-ocp-olm
  - network-operator-ocp-olm
  - network-operator-ocp
  - gpu-operator-ocp
  - kai-scheduler
  - dynamo-platform
---
when: [{with: [dynamo, kind, training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - dynamo-platform
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [dynamo, kind], without: [training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - dynamo-platform
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [dynamo, ocp-training], without: [h100-any]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd-ocp-olm
  - nfd-ocp
  - gpu-operator-ocp-olm
  - gpu-operator-ocp
  - kai-scheduler
  - dynamo-platform
---
when: [{with: [dynamo, ocp], without: [ocp-training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd-ocp-olm
  - nfd-ocp
  - gpu-operator-ocp-olm
  - gpu-operator-ocp
  - kai-scheduler
  - dynamo-platform
---
when: [{with: [dynamo, training], without: [aks, eks, h100-gke-cos, kind, ocp]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - dynamo-platform
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [dynamo], without: [aks, eks, h100-gke-cos, kind, ocp, training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - dynamo-platform
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [eks, inference, kubeflow], without: [gb200-eks-ubuntu, h100-eks-ubuntu]}]
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - kubeflow-trainer
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [eks, inference], without: [dynamo, gb200-eks-ubuntu, h100-eks-ubuntu, nim, training]}]
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [eks, kubeflow], without: [gb200-eks-ubuntu, h100-eks-ubuntu, inference]}]
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - kueue
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - kubeflow-trainer
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [eks, nim, training], without: [gb200-eks-ubuntu, h100-eks-ubuntu]}]
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - k8s-nim-operator
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [eks, nim], without: [gb200-eks-ubuntu, h100-eks-ubuntu, training]}]
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - k8s-nim-operator
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [eks, training], without: [gb200-eks-ubuntu, h100-eks-ubuntu, inference, kubeflow]}]
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - kueue
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [eks], without: [gb200-eks-ubuntu, h100-eks-ubuntu, inference, training]}]
holds:
  - aws-ebs-csi-driver
  - aws-efa
  - cert-manager
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [h100-aks-ubuntu, inference, kubeflow]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - network-operator
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - kubeflow-trainer
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [h100-aks-ubuntu, inference], without: [dynamo, nim, training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - network-operator
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [h100-aks-ubuntu, kubeflow], without: [inference]}]
holds:
  - cert-manager
  - kueue
  - nfd
  - network-operator
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - kubeflow-trainer
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [h100-aks-ubuntu, nim], without: [h100-aks-training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - network-operator
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - k8s-nim-operator
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [h100-aks-ubuntu-training, nim]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - network-operator
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - k8s-nim-operator
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [h100-aks-ubuntu-training], without: [inference, kubeflow]}]
holds:
  - cert-manager
  - kueue
  - nfd
  - network-operator
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [h100-aks-ubuntu], without: [inference, training]}]
holds:
  - cert-manager
  - nfd
  - network-operator
  - nodewright-operator
  - nodewright-customizations
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [h100-gke-cos, inference, kubeflow]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - gke-nccl-tcpxo
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - kubeflow-trainer
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [h100-gke-cos, inference], without: [dynamo, nim, training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - gke-nccl-tcpxo
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [h100-gke-cos, kubeflow], without: [inference]}]
holds:
  - cert-manager
  - kueue
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - gke-nccl-tcpxo
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - kubeflow-trainer
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [h100-gke-cos, nim], without: [h100-gke-cos-training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - gke-nccl-tcpxo
  - k8s-ephemeral-storage-metrics
  - k8s-nim-operator
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [h100-gke-cos-training, nim]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - gke-nccl-tcpxo
  - k8s-ephemeral-storage-metrics
  - k8s-nim-operator
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [h100-gke-cos-training], without: [h100-gke-cos-training-kubeflow, inference]}]
holds:
  - cert-manager
  - kueue
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - gke-nccl-tcpxo
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [h100-gke-cos], without: [inference, training]}]
holds:
  - cert-manager
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - gke-nccl-tcpxo
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [h100-ocp-training, kubeflow]}]
holds:
  - cert-manager
  - kubeflow-trainer
  - kueue
  - nfd-ocp-olm
  - nfd-ocp
  - gpu-operator-ocp-olm
  - network-operator-ocp-olm
  - network-operator-ocp
  - gpu-operator-ocp
  - kai-scheduler
---
when: [{with: [h100-ocp-training, nim]}]
holds:
  - cert-manager
  - k8s-nim-operator
  - kgateway-crds
  - kgateway
  - kueue
  - nfd-ocp-olm
  - nfd-ocp
  - gpu-operator-ocp-olm
  - network-operator-ocp-olm
  - network-operator-ocp
  - gpu-operator-ocp
  - kai-scheduler
---
when: [{with: [h100-ocp-training], without: [inference, kubeflow]}]
holds:
  - cert-manager
  - kueue
  - nfd-ocp-olm
  - nfd-ocp
  - gpu-operator-ocp-olm
  - network-operator-ocp-olm
  - network-operator-ocp
  - gpu-operator-ocp
  - kai-scheduler
---
when: [{with: [inference, kind, kubeflow]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - kubeflow-trainer
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [inference, kind], without: [dynamo, nim, training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [inference, kubeflow], without: [aks, eks, h100-gke-cos, kind, ocp]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - kubeflow-trainer
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [inference], without: [aks, dynamo, eks, h100-gke-cos, kind, nim, ocp, training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [kind, kubeflow], without: [inference]}]
holds:
  - cert-manager
  - kueue
  - nfd
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - kubeflow-trainer
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [kind, nim, training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - k8s-nim-operator
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [kind, nim], without: [training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - k8s-nim-operator
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [kind, training], without: [inference, kubeflow]}]
holds:
  - cert-manager
  - kueue
  - nfd
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [kind], without: [inference, training]}]
holds:
  - cert-manager
  - nfd
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [kubeflow, ocp-inference]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kubeflow-trainer
  - kueue
  - nfd-ocp-olm
  - nfd-ocp
  - gpu-operator-ocp-olm
  - gpu-operator-ocp
  - kai-scheduler
---
when: [{with: [kubeflow, ocp], without: [h100-ocp-training, inference]}]
holds:
  - cert-manager
  - kubeflow-trainer
  - kueue
  - nfd-ocp-olm
  - nfd-ocp
  - gpu-operator-ocp-olm
  - gpu-operator-ocp
  - kai-scheduler
---
when: [{with: [kubeflow], without: [aks, eks, h100-gke-cos, inference, kind, ocp]}]
holds:
  - cert-manager
  - kueue
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - kubeflow-trainer
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [nim, ocp-training], without: [h100-any]}]
holds:
  - cert-manager
  - k8s-nim-operator
  - kgateway-crds
  - kgateway
  - kueue
  - nfd-ocp-olm
  - nfd-ocp
  - gpu-operator-ocp-olm
  - gpu-operator-ocp
  - kai-scheduler
---
when: [{with: [nim, ocp], without: [ocp-training]}]
holds:
  - cert-manager
  - k8s-nim-operator
  - kgateway-crds
  - kgateway
  - nfd-ocp-olm
  - nfd-ocp
  - gpu-operator-ocp-olm
  - gpu-operator-ocp
  - kai-scheduler
---
when: [{with: [nim, training], without: [aks, eks, h100-gke-cos, kind, ocp]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - kueue
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - k8s-nim-operator
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [nim], without: [aks, eks, h100-gke-cos, kind, ocp, training]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - k8s-nim-operator
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{with: [ocp-inference], without: [dynamo, kubeflow, nim]}]
holds:
  - cert-manager
  - kgateway-crds
  - kgateway
  - nfd-ocp-olm
  - nfd-ocp
  - gpu-operator-ocp-olm
  - gpu-operator-ocp
  - kai-scheduler
---
when: [{with: [ocp-training], without: [h100-any, inference, kubeflow]}]
holds:
  - cert-manager
  - kueue
  - nfd-ocp-olm
  - nfd-ocp
  - gpu-operator-ocp-olm
  - gpu-operator-ocp
  - kai-scheduler
---
when: [{with: [ocp], without: [inference, training]}]
holds:
  - cert-manager
  - nfd-ocp-olm
  - nfd-ocp
  - gpu-operator-ocp-olm
  - gpu-operator-ocp
  - kai-scheduler
---
when: [{with: [training], without: [aks, eks, h100-gke-cos, inference, kind, kubeflow, ocp]}]
holds:
  - cert-manager
  - kueue
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
---
when: [{without: [aks, eks, h100-gke-cos, inference, kind, ocp, training]}]
holds:
  - cert-manager
  - nfd
  - nodewright-operator
  - prometheus-operator-crds
  - gpu-operator
  - k8s-ephemeral-storage-metrics
  - kai-scheduler
  - kube-prometheus-stack
  - nvidia-dra-driver-gpu
  - nvsentinel
  - prometheus-adapter
