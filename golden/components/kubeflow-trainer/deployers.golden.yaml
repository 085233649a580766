# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [kubeflow]}]
---
when: always
holds:
  kubeflow-trainer:
    helm/upstream.env:
      CHART: oci://ghcr.io/kubeflow/charts/kubeflow-trainer
      REPO: ""
      VERSION: 2.2.0
  kubeflow-trainer-post:
    helm/Chart.yaml:
      apiVersion: v2
      appVersion: 0.1.0
      description: Manifests of kubeflow-trainer
      name: kubeflow-trainer-post
      type: application
      version: 0.1.0
---
when:
  - {with: [aks]}
  - {with: [gb200-eks-ubuntu]}
  - {with: [h100-eks-ubuntu]}
holds:
  kubeflow-trainer:
    helmfile/file: level-3.yaml
  kubeflow-trainer-post:
    helmfile/file: level-3.yaml
---
when: [{with: [ocp], without: [h100-ocp-training]}]
holds:
  kubeflow-trainer:
    helmfile/file: level-0.yaml
  kubeflow-trainer-post:
    helmfile/file: level-0.yaml
---
when: [{without: [aks, gb200-eks-ubuntu, h100-eks-ubuntu, ocp]}]
holds:
  kubeflow-trainer:
    helmfile/file: level-2.yaml
  kubeflow-trainer-post:
    helmfile/file: level-2.yaml
---
when: [{without: [h100-ocp-training]}]
holds:
  kubeflow-trainer:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: kubeflow-trainer
        namespace: argocd
      spec:
        destination:
          namespace: kubeflow
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: kubeflow-trainer
            helm:
              valueFiles:
                - $values/NNN-kubeflow-trainer/values.yaml
            repoURL: oci://ghcr.io/kubeflow/charts/kubeflow-trainer
            targetRevision: 2.2.0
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
        name: kubeflow-trainer
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: kubeflow-trainer
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: ghcr-io-kubeflow-charts
              namespace: flux-system
            version: 2.2.0
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: kubeflow
        values: <values>
    flux/source:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata:
        name: ghcr-io-kubeflow-charts
        namespace: flux-system
      spec:
        interval: 10m
        type: oci
        url: oci://ghcr.io/kubeflow/charts
    helmfile/release:
      chart: ghcr-io-kubeflow-charts/kubeflow-trainer
      name: kubeflow-trainer
      namespace: kubeflow
      needs: <the release before it>
      values:
        - ./NNN-kubeflow-trainer/values.yaml
      version: 2.2.0
    helmfile/repository:
      name: ghcr-io-kubeflow-charts
      oci: true
      url: ghcr.io/kubeflow/charts
  kubeflow-trainer-post:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: kubeflow-trainer-post
        namespace: argocd
      spec:
        destination:
          namespace: kubeflow
          server: https://kubernetes.default.svc
        project: default
        source:
          path: NNN-kubeflow-trainer-post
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
      name: kubeflow-trainer-post
      type: application
      version: 0.1.0
    flux/helmrelease.yaml:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: kubeflow-trainer-post
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: ./kubeflow-trainer-post
            interval: 5m
            sourceRef:
              kind: GitRepository
              name: github-com-your-org-your-repo
              namespace: flux-system
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: kubeflow
        values:
          kubeflow-trainer: <values>
    helmfile/release:
      chart: ./NNN-kubeflow-trainer-post
      disableValidation: true
      name: kubeflow-trainer-post
      namespace: kubeflow
      needs: <the release before it>
      values:
        - ./NNN-kubeflow-trainer-post/values.yaml
