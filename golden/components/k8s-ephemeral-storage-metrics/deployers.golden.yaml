# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{without: [ocp]}]
---
when: always
holds:
  k8s-ephemeral-storage-metrics:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: k8s-ephemeral-storage-metrics
        namespace: argocd
      spec:
        destination:
          namespace: monitoring
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: k8s-ephemeral-storage-metrics
            helm:
              valueFiles:
                - $values/NNN-k8s-ephemeral-storage-metrics/values.yaml
            repoURL: https://jmcgrath207.github.io/k8s-ephemeral-storage-metrics/chart
            targetRevision: 1.19.2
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
        name: k8s-ephemeral-storage-metrics
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: k8s-ephemeral-storage-metrics
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: jmcgrath207-github-io-k8s-ephemeral-storage-metrics-chart
              namespace: flux-system
            version: 1.19.2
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
        name: jmcgrath207-github-io-k8s-ephemeral-storage-metrics-chart
        namespace: flux-system
      spec:
        interval: 10m
        url: https://jmcgrath207.github.io/k8s-ephemeral-storage-metrics/chart
    helm/upstream.env:
      CHART: k8s-ephemeral-storage-metrics
      REPO: https://jmcgrath207.github.io/k8s-ephemeral-storage-metrics/chart
      VERSION: 1.19.2
    helmfile/file: level-1.yaml
    helmfile/release:
      chart: jmcgrath207-github-io-k8s-ephemeral-storage-metrics-chart/k8s-ephemeral-storage-metrics
      name: k8s-ephemeral-storage-metrics
      namespace: monitoring
      needs: <the release before it>
      values:
        - ./NNN-k8s-ephemeral-storage-metrics/values.yaml
      version: 1.19.2
    helmfile/repository:
      name: jmcgrath207-github-io-k8s-ephemeral-storage-metrics-chart
      url: https://jmcgrath207.github.io/k8s-ephemeral-storage-metrics/chart
