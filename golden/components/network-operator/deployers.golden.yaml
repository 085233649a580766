# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [aks]}]
---
when: always
holds:
  network-operator:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: network-operator
        namespace: argocd
      spec:
        destination:
          namespace: nvidia-network-operator
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: network-operator
            helm:
              valueFiles:
                - $values/NNN-network-operator/values.yaml
            repoURL: https://helm.ngc.nvidia.com/nvidia
            targetRevision: 26.1.1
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
        name: network-operator
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: network-operator
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: helm-ngc-nvidia-com-nvidia
              namespace: flux-system
            version: 26.1.1
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: nvidia-network-operator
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
      CHART: network-operator
      REPO: https://helm.ngc.nvidia.com/nvidia
      VERSION: 26.1.1
    helmfile/file: level-1.yaml
    helmfile/release:
      chart: helm-ngc-nvidia-com-nvidia/network-operator
      name: network-operator
      namespace: nvidia-network-operator
      needs: <the release before it>
      values:
        - ./NNN-network-operator/values.yaml
      version: 26.1.1
    helmfile/repository:
      name: helm-ngc-nvidia-com-nvidia
      url: https://helm.ngc.nvidia.com/nvidia
  network-operator-post:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: network-operator-post
        namespace: argocd
      spec:
        destination:
          namespace: nvidia-network-operator
          server: https://kubernetes.default.svc
        project: default
        source:
          path: NNN-network-operator-post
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
      name: network-operator-post
      type: application
      version: 0.1.0
    flux/helmrelease.yaml:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: network-operator-post
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: ./network-operator-post
            interval: 5m
            sourceRef:
              kind: GitRepository
              name: github-com-your-org-your-repo
              namespace: flux-system
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: nvidia-network-operator
        values:
          network-operator: <values>
    helm/Chart.yaml:
      apiVersion: v2
      appVersion: 0.1.0
      description: Manifests of network-operator
      name: network-operator-post
      type: application
      version: 0.1.0
    helmfile/file: level-1.yaml
    helmfile/release:
      chart: ./NNN-network-operator-post
      disableValidation: true
      name: network-operator-post
      namespace: nvidia-network-operator
      needs: <the release before it>
      values:
        - ./NNN-network-operator-post/values.yaml
