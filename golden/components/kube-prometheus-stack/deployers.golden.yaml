# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{without: [ocp]}]
---
when: always
holds:
  kube-prometheus-stack:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: kube-prometheus-stack
        namespace: argocd
      spec:
        destination:
          namespace: monitoring
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: kube-prometheus-stack
            helm:
              valueFiles:
                - $values/NNN-kube-prometheus-stack/values.yaml
            repoURL: https://prometheus-community.github.io/helm-charts
            targetRevision: 84.4.0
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
        name: kube-prometheus-stack
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: kube-prometheus-stack
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: prometheus-community-github-io-helm-charts
              namespace: flux-system
            version: 84.4.0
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
      CHART: kube-prometheus-stack
      REPO: https://prometheus-community.github.io/helm-charts
      VERSION: 84.4.0
    helmfile/file: level-1.yaml
    helmfile/release:
      chart: prometheus-community-github-io-helm-charts/kube-prometheus-stack
      name: kube-prometheus-stack
      namespace: monitoring
      needs: <the release before it>
      values:
        - ./NNN-kube-prometheus-stack/values.yaml
      version: 84.4.0
    helmfile/repository:
      name: prometheus-community-github-io-helm-charts
      url: https://prometheus-community.github.io/helm-charts
