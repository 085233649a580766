# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [nim]}]
---
when: always
holds:
  k8s-nim-operator:
    helm/upstream.env:
      CHART: k8s-nim-operator
      REPO: https://helm.ngc.nvidia.com/nvidia
      VERSION: 3.1.0
---
when:
  - {with: [aks]}
  - {with: [gb200-eks-ubuntu]}
  - {with: [h100-eks-ubuntu]}
holds:
  k8s-nim-operator:
    helmfile/file: level-3.yaml
---
when: [{with: [ocp], without: [h100-ocp-training]}]
holds:
  k8s-nim-operator:
    helmfile/file: level-1.yaml
---
when: [{without: [aks, gb200-eks-ubuntu, h100-eks-ubuntu, ocp]}]
holds:
  k8s-nim-operator:
    helmfile/file: level-2.yaml
---
when: [{without: [h100-ocp-training]}]
holds:
  k8s-nim-operator:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: k8s-nim-operator
        namespace: argocd
      spec:
        destination:
          namespace: nvidia-nim
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: k8s-nim-operator
            helm:
              valueFiles:
                - $values/NNN-k8s-nim-operator/values.yaml
            repoURL: https://helm.ngc.nvidia.com/nvidia
            targetRevision: 3.1.0
          - ref: values
            repoURL: https://github.com/YOUR-ORG/YOUR-REPO.git
            targetRevision: main
        syncPolicy:
          automated:
            prune: true
            selfHeal: true
          syncOptions:
            - CreateNamespace=true
            - ServerSideApply=true
    flux/helmrelease.yaml:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: k8s-nim-operator
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: k8s-nim-operator
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: helm-ngc-nvidia-com-nvidia
              namespace: flux-system
            version: 3.1.0
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: nvidia-nim
        values: <values>
    flux/source:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata:
        name: helm-ngc-nvidia-com-nvidia
        namespace: flux-system
      spec:
        interval: 10m
        url: https://helm.ngc.nvidia.com/nvidia
    helmfile/release:
      chart: helm-ngc-nvidia-com-nvidia/k8s-nim-operator
      name: k8s-nim-operator
      namespace: nvidia-nim
      needs: <the release before it>
      values:
        - ./NNN-k8s-nim-operator/values.yaml
      version: 3.1.0
    helmfile/repository:
      name: helm-ngc-nvidia-com-nvidia
      url: https://helm.ngc.nvidia.com/nvidia
