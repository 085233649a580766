# The one place that says where each chart comes from and which version it is. Overlays name a
# component and leave those fields empty, so a bump here reaches every recipe.
#
# Paths called acceleratedNodeSelector and acceleratedTolerations are read by the component's
# manifests, not by its chart.
apiVersion: aicr.run/v1alpha2
kind: ComponentRegistry
components:
  - name: nfd
    displayName: Node Feature Discovery
    helm:
      defaultRepository: https://kubernetes-sigs.github.io/node-feature-discovery/charts
      defaultChart: node-feature-discovery
      defaultVersion: "0.19.0"
      defaultNamespace: node-feature-discovery
    healthCheck:
      assertFile: checks/nfd/health-check.yaml
    nodeScheduling:
      system:
        nodeSelectorPaths:
          - master.nodeSelector
          - gc.nodeSelector
        tolerationPaths:
          - master.tolerations
          - gc.tolerations
      accelerated:
        nodeSelectorPaths: [topologyUpdater.nodeSelector]
        tolerationPaths: [topologyUpdater.tolerations]

  - name: gpu-operator
    displayName: NVIDIA GPU Operator
    valueOverrideKeys: [gpuoperator]
    helm:
      defaultRepository: https://helm.ngc.nvidia.com/nvidia
      defaultChart: gpu-operator
      defaultVersion: v26.3.2
      defaultNamespace: gpu-operator
    gkeCriticalPriority: true
    hasSelfRefCRDs: true
    healthCheck:
      assertFile: checks/gpu-operator/health-check.yaml
    nodeScheduling:
      system:
        nodeSelectorPaths: [operator.nodeSelector]
        tolerationPaths: [operator.tolerations]
      accelerated:
        # The operator picks the nodes for its DaemonSets; the chart has no selector for them.
        tolerationPaths: [daemonsets.tolerations]

  - name: nvidia-dra-driver-gpu
    displayName: NVIDIA DRA driver
    valueOverrideKeys: [dradriver]
    helm:
      defaultRepository: oci://registry.k8s.io/dra-driver-nvidia/charts
      defaultChart: dra-driver-nvidia-gpu
      defaultVersion: "0.4.1"
      defaultNamespace: nvidia-dra-driver
    gkeCriticalPriority: true
    healthCheck:
      assertFile: checks/nvidia-dra-driver-gpu/health-check.yaml
    nodeScheduling:
      system:
        nodeSelectorPaths: [controller.nodeSelector]
        tolerationPaths: [controller.tolerations]
      accelerated:
        nodeSelectorPaths: [kubeletPlugin.nodeSelector]
        tolerationPaths: [kubeletPlugin.tolerations]

  - name: nvsentinel
    displayName: NVSentinel
    helm:
      defaultRepository: oci://ghcr.io/nvidia
      defaultChart: nvsentinel
      defaultVersion: v1.9.0
      defaultNamespace: nvsentinel
    healthCheck:
      assertFile: checks/nvsentinel/health-check.yaml
    nodeScheduling:
      system:
        nodeSelectorPaths: [global.systemNodeSelector]
        tolerationPaths: [global.systemNodeTolerations]

  - name: nodewright-operator
    displayName: Nodewright
    valueOverrideKeys: [nodewright]
    helm:
      defaultRepository: oci://ghcr.io/nvidia/nodewright/charts
      defaultChart: nodewright
      defaultVersion: v0.17.1
      defaultNamespace: skyhook
    healthCheck:
      assertFile: checks/nodewright-operator/health-check.yaml
    nodeScheduling:
      nodeCountPaths: [estimatedNodeCount]
      system:
        nodeSelectorPaths: [controllerManager.selectors]
        tolerationPaths: [controllerManager.tolerations]
      accelerated:
        taintStrPaths: [controllerManager.manager.env.runtimeRequiredTaint]

  - name: nodewright-customizations
    displayName: Node tuning
    valueOverrideKeys: [nodewrightcustomizations]
    helm:
      defaultNamespace: skyhook
    podScheduling:
      workload:
        workloadSelectorPaths: [workloadSelector]
    healthCheck:
      assertFile: checks/nodewright-customizations/health-check.yaml
    nodeScheduling:
      accelerated:
        nodeSelectorPaths: [acceleratedNodeSelector]
        tolerationPaths: [acceleratedTolerations]

  - name: network-operator
    displayName: NVIDIA Network Operator
    valueOverrideKeys: [networkoperator]
    helm:
      defaultRepository: https://helm.ngc.nvidia.com/nvidia
      defaultChart: network-operator
      defaultVersion: "26.1.1"
      defaultNamespace: nvidia-network-operator
    manifestsUseChartCRDs: true
    healthCheck:
      assertFile: checks/network-operator/health-check.yaml
    nodeScheduling:
      system:
        nodeSelectorPaths: [operator.nodeSelector]
        tolerationPaths: [operator.tolerations]
      accelerated:
        tolerationPaths: [acceleratedTolerations]

  - name: aws-efa
    displayName: AWS EFA device plugin
    valueOverrideKeys: [efa]
    helm:
      defaultRepository: https://aws.github.io/eks-charts
      defaultChart: aws-efa-k8s-device-plugin
      defaultVersion: v0.5.29
      defaultNamespace: kube-system
    healthCheck:
      assertFile: checks/aws-efa/health-check.yaml
    nodeScheduling:
      accelerated:
        nodeSelectorPaths: [nodeSelector]
        tolerationPaths: [tolerations]

  - name: gke-nccl-tcpxo
    displayName: GPUDirect-TCPXO for GKE
    valueOverrideKeys: [tcpxo]
    helm:
      defaultNamespace: kube-system
    healthCheck:
      assertFile: checks/gke-nccl-tcpxo/health-check.yaml
    nodeScheduling:
      accelerated:
        tolerationPaths: [acceleratedTolerations]

  - name: aws-ebs-csi-driver
    displayName: AWS EBS CSI driver
    valueOverrideKeys: [ebs]
    helm:
      defaultRepository: https://kubernetes-sigs.github.io/aws-ebs-csi-driver
      defaultChart: aws-ebs-csi-driver
      defaultVersion: "2.59.0"
      defaultNamespace: kube-system
    healthCheck:
      assertFile: checks/aws-ebs-csi-driver/health-check.yaml
    nodeScheduling:
      system:
        nodeSelectorPaths: [controller.nodeSelector]
        tolerationPaths: [controller.tolerations]

  - name: cert-manager
    displayName: cert-manager
    valueOverrideKeys: [certmanager]
    helm:
      defaultRepository: https://charts.jetstack.io
      defaultChart: cert-manager
      defaultVersion: v1.20.2
      defaultNamespace: cert-manager
    healthCheck:
      assertFile: checks/cert-manager/health-check.yaml
    nodeScheduling:
      system:
        nodeSelectorPaths:
          - nodeSelector
          - webhook.nodeSelector
          - cainjector.nodeSelector
          - startupapicheck.nodeSelector
        tolerationPaths:
          - tolerations
          - webhook.tolerations
          - cainjector.tolerations
          - startupapicheck.tolerations

  - name: prometheus-operator-crds
    displayName: Prometheus operator CRDs
    helm:
      defaultRepository: https://prometheus-community.github.io/helm-charts
      defaultChart: prometheus-operator-crds
      defaultVersion: "28.0.1"
      defaultNamespace: monitoring
    healthCheck:
      assertFile: checks/prometheus-operator-crds/health-check.yaml

  - name: kube-prometheus-stack
    displayName: Prometheus and Grafana
    valueOverrideKeys: [prometheus]
    helm:
      defaultRepository: https://prometheus-community.github.io/helm-charts
      defaultChart: kube-prometheus-stack
      defaultVersion: "84.4.0"
      defaultNamespace: monitoring
    storageClassPaths:
      - prometheus.prometheusSpec.storageSpec.volumeClaimTemplate.spec.storageClassName
    healthCheck:
      assertFile: checks/kube-prometheus-stack/health-check.yaml
    nodeScheduling:
      system:
        # node-exporter is left out: it belongs on every node.
        nodeSelectorPaths:
          - prometheus.prometheusSpec.nodeSelector
          - alertmanager.alertmanagerSpec.nodeSelector
          - prometheusOperator.nodeSelector
          - prometheusOperator.admissionWebhooks.patch.nodeSelector
          - grafana.nodeSelector
          - kube-state-metrics.nodeSelector
        tolerationPaths:
          - prometheus.prometheusSpec.tolerations
          - alertmanager.alertmanagerSpec.tolerations
          - prometheusOperator.tolerations
          - prometheusOperator.admissionWebhooks.patch.tolerations
          - grafana.tolerations
          - kube-state-metrics.tolerations

  - name: prometheus-adapter
    displayName: Prometheus adapter
    valueOverrideKeys: [prometheusadapter]
    helm:
      defaultRepository: https://prometheus-community.github.io/helm-charts
      defaultChart: prometheus-adapter
      defaultVersion: "5.3.0"
      defaultNamespace: monitoring
    healthCheck:
      assertFile: checks/prometheus-adapter/health-check.yaml
    nodeScheduling:
      system:
        nodeSelectorPaths: [nodeSelector]
        tolerationPaths: [tolerations]

  - name: k8s-ephemeral-storage-metrics
    displayName: Ephemeral storage metrics
    helm:
      defaultRepository: https://jmcgrath207.github.io/k8s-ephemeral-storage-metrics/chart
      defaultChart: k8s-ephemeral-storage-metrics
      defaultVersion: "1.19.2"
      defaultNamespace: monitoring
    healthCheck:
      assertFile: checks/k8s-ephemeral-storage-metrics/health-check.yaml
    nodeScheduling:
      system:
        nodeSelectorPaths: [nodeSelector]
        tolerationPaths: [tolerations]

  - name: kai-scheduler
    displayName: KAI Scheduler
    valueOverrideKeys: [kaischeduler]
    helm:
      defaultRepository: oci://ghcr.io/kai-scheduler/kai-scheduler
      defaultChart: kai-scheduler
      defaultVersion: v0.14.1
      defaultNamespace: kai-scheduler
    hasSelfRefCRDs: true
    healthCheck:
      assertFile: checks/kai-scheduler/health-check.yaml
    nodeScheduling:
      system:
        nodeSelectorPaths: [global.nodeSelector]
        tolerationPaths: [global.tolerations]

  - name: kueue
    displayName: Kueue
    helm:
      defaultRepository: oci://registry.k8s.io/kueue/charts
      defaultChart: kueue
      defaultVersion: "0.17.1"
      defaultNamespace: kueue-system
    manifestsUseChartCRDs: true
    healthCheck:
      assertFile: checks/kueue/health-check.yaml
    nodeScheduling:
      system:
        nodeSelectorPaths: [controllerManager.nodeSelector]
        tolerationPaths: [controllerManager.tolerations]
      accelerated:
        nodeSelectorPaths: [acceleratedNodeSelector]
        tolerationPaths: [acceleratedTolerations]

  - name: kubeflow-trainer
    displayName: Kubeflow Trainer
    valueOverrideKeys: [trainer]
    helm:
      defaultRepository: oci://ghcr.io/kubeflow/charts
      defaultChart: kubeflow-trainer
      defaultVersion: "2.2.0"
      defaultNamespace: kubeflow
    manifestsUseChartCRDs: true
    healthCheck:
      assertFile: checks/kubeflow-trainer/health-check.yaml
    nodeScheduling:
      system:
        nodeSelectorPaths:
          - manager.nodeSelector
          - jobset.controller.nodeSelector
        tolerationPaths:
          - manager.tolerations
          - jobset.controller.tolerations
      accelerated:
        nodeSelectorPaths: [acceleratedNodeSelector]
        tolerationPaths: [acceleratedTolerations]

  - name: dynamo-platform
    displayName: NVIDIA Dynamo
    valueOverrideKeys: [dynamo]
    helm:
      defaultRepository: https://helm.ngc.nvidia.com/nvidia/ai-dynamo
      defaultChart: dynamo-platform
      defaultVersion: "1.2.1"
      defaultNamespace: dynamo-system
    healthCheck:
      assertFile: checks/dynamo-platform/health-check.yaml
    nodeScheduling:
      system:
        # The operator has no selector; an affinity in its values keeps it off GPU nodes.
        nodeSelectorPaths: [nats.podTemplate.merge.spec.nodeSelector]
        tolerationPaths:
          - dynamo-operator.controllerManager.tolerations
          - nats.podTemplate.merge.spec.tolerations

  - name: kgateway-crds
    displayName: kgateway CRDs
    helm:
      defaultRepository: oci://cr.kgateway.dev/kgateway-dev/charts
      defaultChart: kgateway-crds
      defaultVersion: v2.0.0
      defaultNamespace: kgateway-system
    healthCheck:
      assertFile: checks/kgateway-crds/health-check.yaml

  - name: kgateway
    displayName: kgateway
    helm:
      defaultRepository: oci://cr.kgateway.dev/kgateway-dev/charts
      defaultChart: kgateway
      defaultVersion: v2.0.0
      defaultNamespace: kgateway-system
    healthCheck:
      assertFile: checks/kgateway/health-check.yaml
    nodeScheduling:
      system:
        nodeSelectorPaths: [nodeSelector]
        tolerationPaths: [tolerations]

  - name: k8s-nim-operator
    displayName: NVIDIA NIM Operator
    valueOverrideKeys: [nim]
    helm:
      defaultRepository: https://helm.ngc.nvidia.com/nvidia
      defaultChart: k8s-nim-operator
      defaultVersion: "3.1.0"
      defaultNamespace: nvidia-nim
    healthCheck:
      assertFile: checks/k8s-nim-operator/health-check.yaml
    nodeScheduling:
      system:
        nodeSelectorPaths: [operator.nodeSelector]
        tolerationPaths: [operator.tolerations]

  - name: nfd-ocp-olm
    displayName: Node Feature Discovery Operator (OLM)
    helm:
      defaultNamespace: openshift-nfd
    healthCheck:
      assertFile: checks/nfd-ocp-olm/health-check.yaml

  - name: nfd-ocp
    displayName: Node Feature Discovery on OpenShift
    helm:
      defaultNamespace: openshift-nfd
    healthCheck:
      assertFile: checks/nfd-ocp/health-check.yaml

  - name: gpu-operator-ocp-olm
    displayName: NVIDIA GPU Operator (OLM)
    helm:
      defaultNamespace: gpu-operator
    healthCheck:
      assertFile: checks/gpu-operator-ocp-olm/health-check.yaml

  - name: gpu-operator-ocp
    displayName: NVIDIA GPU Operator on OpenShift
    helm:
      defaultNamespace: gpu-operator
    healthCheck:
      assertFile: checks/gpu-operator-ocp/health-check.yaml
    nodeScheduling:
      accelerated:
        tolerationPaths: [acceleratedTolerations]

  - name: network-operator-ocp-olm
    displayName: NVIDIA Network Operator (OLM)
    direct:
      sourceFile: components/network-operator-ocp-olm/direct/subscription.yaml
      olm: true
    healthCheck:
      assertFile: checks/network-operator-ocp-olm/health-check.yaml

  - name: network-operator-ocp
    displayName: NVIDIA Network Operator on OpenShift
    direct:
      sourceFile: components/network-operator-ocp/direct/nic-cluster-policy.yaml
    healthCheck:
      assertFile: checks/network-operator-ocp/health-check.yaml
