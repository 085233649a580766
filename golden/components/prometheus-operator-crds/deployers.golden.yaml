# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{without: [ocp]}]
---
when: always
holds:
  prometheus-operator-crds:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: prometheus-operator-crds
        namespace: argocd
      spec:
        destination:
          namespace: monitoring
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: prometheus-operator-crds
            helm:
              valueFiles:
                - $values/NNN-prometheus-operator-crds/values.yaml
            repoURL: https://prometheus-community.github.io/helm-charts
            targetRevision: 28.0.1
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
        name: prometheus-operator-crds
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: prometheus-operator-crds
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: prometheus-community-github-io-helm-charts
              namespace: flux-system
            version: 28.0.1
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: monitoring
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
      CHART: prometheus-operator-crds
      REPO: https://prometheus-community.github.io/helm-charts
      VERSION: 28.0.1
    helmfile/file: level-0.yaml
    helmfile/release:
      chart: prometheus-community-github-io-helm-charts/prometheus-operator-crds
      name: prometheus-operator-crds
      namespace: monitoring
      needs: <the release before it>
      values:
        - ./NNN-prometheus-operator-crds/values.yaml
      version: 28.0.1
    helmfile/repository:
      name: prometheus-community-github-io-helm-charts
      url: https://prometheus-community.github.io/helm-charts
