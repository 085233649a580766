# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{without: [ocp]}]
---
when: always
holds:
  nvidia-dra-driver-gpu:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: nvidia-dra-driver-gpu
        namespace: argocd
      spec:
        destination:
          namespace: nvidia-dra-driver
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: dra-driver-nvidia-gpu
            helm:
              valueFiles:
                - $values/NNN-nvidia-dra-driver-gpu/values.yaml
            repoURL: oci://registry.k8s.io/dra-driver-nvidia/charts/dra-driver-nvidia-gpu
            targetRevision: 0.4.1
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
        name: nvidia-dra-driver-gpu
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: dra-driver-nvidia-gpu
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: registry-k8s-io-dra-driver-nvidia-charts
              namespace: flux-system
            version: 0.4.1
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: nvidia-dra-driver
        values: <values>
    flux/source:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata:
        name: registry-k8s-io-dra-driver-nvidia-charts
        namespace: flux-system
      spec:
        interval: 10m
        type: oci
        url: oci://registry.k8s.io/dra-driver-nvidia/charts
    helm/upstream.env:
      CHART: oci://registry.k8s.io/dra-driver-nvidia/charts/dra-driver-nvidia-gpu
      REPO: ""
      VERSION: 0.4.1
    helmfile/release:
      chart: registry-k8s-io-dra-driver-nvidia-charts/dra-driver-nvidia-gpu
      name: nvidia-dra-driver-gpu
      namespace: nvidia-dra-driver
      needs: <the release before it>
      values:
        - ./NNN-nvidia-dra-driver-gpu/values.yaml
      version: 0.4.1
    helmfile/repository:
      name: registry-k8s-io-dra-driver-nvidia-charts
      oci: true
      url: registry.k8s.io/dra-driver-nvidia/charts
---
when:
  - {with: [aks]}
  - {with: [gb200-eks-ubuntu]}
  - {with: [h100-eks-ubuntu]}
holds:
  nvidia-dra-driver-gpu:
    helmfile/file: level-3.yaml
---
when: [{with: [gke]}]
holds:
  nvidia-dra-driver-gpu-pre:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: nvidia-dra-driver-gpu-pre
        namespace: argocd
      spec:
        destination:
          namespace: nvidia-dra-driver
          server: https://kubernetes.default.svc
        project: default
        source:
          path: NNN-nvidia-dra-driver-gpu-pre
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
      name: nvidia-dra-driver-gpu-pre
      type: application
      version: 0.1.0
    flux/helmrelease.yaml:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: nvidia-dra-driver-gpu-pre
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: ./nvidia-dra-driver-gpu-pre
            interval: 5m
            sourceRef:
              kind: GitRepository
              name: github-com-your-org-your-repo
              namespace: flux-system
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: nvidia-dra-driver
        values:
          nvidia-dra-driver-gpu: <values>
    helm/Chart.yaml:
      apiVersion: v2
      appVersion: 0.1.0
      description: Manifests of nvidia-dra-driver-gpu
      name: nvidia-dra-driver-gpu-pre
      type: application
      version: 0.1.0
    helmfile/file: level-2.yaml
    helmfile/release:
      chart: ./NNN-nvidia-dra-driver-gpu-pre
      name: nvidia-dra-driver-gpu-pre
      namespace: nvidia-dra-driver
      needs: <the release before it>
      values:
        - ./NNN-nvidia-dra-driver-gpu-pre/values.yaml
---
when: [{without: [aks, gb200-eks-ubuntu, h100-eks-ubuntu]}]
holds:
  nvidia-dra-driver-gpu:
    helmfile/file: level-2.yaml
