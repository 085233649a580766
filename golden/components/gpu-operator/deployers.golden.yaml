# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{without: [ocp]}]
---
when: always
holds:
  gpu-operator:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: gpu-operator
        namespace: argocd
      spec:
        destination:
          namespace: gpu-operator
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: gpu-operator
            helm:
              valueFiles:
                - $values/NNN-gpu-operator/values.yaml
            repoURL: https://helm.ngc.nvidia.com/nvidia
            targetRevision: 26.3.2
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
        name: gpu-operator
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: gpu-operator
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: helm-ngc-nvidia-com-nvidia
              namespace: flux-system
            version: 26.3.2
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: gpu-operator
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
    helm/upstream.env:
      CHART: gpu-operator
      REPO: https://helm.ngc.nvidia.com/nvidia
      VERSION: v26.3.2
    helmfile/release:
      chart: helm-ngc-nvidia-com-nvidia/gpu-operator
      disableValidation: true
      name: gpu-operator
      namespace: gpu-operator
      needs: <the release before it>
      values:
        - ./NNN-gpu-operator/values.yaml
      version: v26.3.2
    helmfile/repository:
      name: helm-ngc-nvidia-com-nvidia
      url: https://helm.ngc.nvidia.com/nvidia
---
when:
  - {with: [aks]}
  - {with: [gb200-eks-ubuntu]}
  - {with: [h100-eks-ubuntu]}
holds:
  gpu-operator:
    helmfile/file: level-2.yaml
---
when:
  - {with: [gke]}
  - {with: [gb200-eks], without: [gb200-eks-ubuntu]}
holds:
  gpu-operator-pre:
    helmfile/file: level-1.yaml
---
when:
  - {with: [gke]}
  - {with: [gb200-eks]}
holds:
  gpu-operator-pre:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: gpu-operator-pre
        namespace: argocd
      spec:
        destination:
          namespace: gpu-operator
          server: https://kubernetes.default.svc
        project: default
        source:
          path: NNN-gpu-operator-pre
          repoURL: https://github.com/YOUR-ORG/YOUR-REPO.git
          targetRevision: main
        syncPolicy:
          automated:
            prune: true
            selfHeal: true
          syncOptions:
            - CreateNamespace=true
            - ServerSideApply=true
    flux/Chart.yaml:
      apiVersion: v2
      description: Manifests of an AICR recipe
      name: gpu-operator-pre
      type: application
      version: 0.1.0
    flux/helmrelease.yaml:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: gpu-operator-pre
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: ./gpu-operator-pre
            interval: 5m
            sourceRef:
              kind: GitRepository
              name: github-com-your-org-your-repo
              namespace: flux-system
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: gpu-operator
        values:
          gpu-operator: <values>
    helm/Chart.yaml:
      apiVersion: v2
      appVersion: 0.1.0
      description: Manifests of gpu-operator
      name: gpu-operator-pre
      type: application
      version: 0.1.0
    helmfile/release:
      chart: ./NNN-gpu-operator-pre
      name: gpu-operator-pre
      namespace: gpu-operator
      needs: <the release before it>
      values:
        - ./NNN-gpu-operator-pre/values.yaml
---
when: [{with: [gb200-eks-ubuntu]}]
holds:
  gpu-operator-pre:
    helmfile/file: level-2.yaml
---
when: [{without: [aks, gb200-eks-ubuntu, h100-eks-ubuntu]}]
holds:
  gpu-operator:
    helmfile/file: level-1.yaml
