# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{without: [ocp]}]
---
when: always
holds:
  prometheus-adapter:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: prometheus-adapter
        namespace: argocd
      spec:
        destination:
          namespace: monitoring
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: prometheus-adapter
            helm:
              valueFiles:
                - $values/NNN-prometheus-adapter/values.yaml
            repoURL: https://prometheus-community.github.io/helm-charts
            targetRevision: 5.3.0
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
        name: prometheus-adapter
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: prometheus-adapter
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: prometheus-community-github-io-helm-charts
              namespace: flux-system
            version: 5.3.0
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: monitoring
        values: <values>
    flux/source:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata:
        name: prometheus-community-github-io-helm-charts
        namespace: flux-system
      spec:
        interval: 10m
        url: https://prometheus-community.github.io/helm-charts
    helm/upstream.env:
      CHART: prometheus-adapter
      REPO: https://prometheus-community.github.io/helm-charts
      VERSION: 5.3.0
    helmfile/file: level-2.yaml
    helmfile/release:
      chart: prometheus-community-github-io-helm-charts/prometheus-adapter
      name: prometheus-adapter
      namespace: monitoring
      needs: <the release before it>
      values:
        - ./NNN-prometheus-adapter/values.yaml
      version: 5.3.0
    helmfile/repository:
      name: prometheus-community-github-io-helm-charts
      url: https://prometheus-community.github.io/helm-charts
