# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{without: [ocp]}]
---
when: always
holds:
  nfd:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: nfd
        namespace: argocd
      spec:
        destination:
          namespace: node-feature-discovery
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: node-feature-discovery
            helm:
              valueFiles:
                - $values/NNN-nfd/values.yaml
            repoURL: https://kubernetes-sigs.github.io/node-feature-discovery/charts
            targetRevision: 0.19.0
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
        name: nfd
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: node-feature-discovery
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: kubernetes-sigs-github-io-node-feature-discovery-charts
              namespace: flux-system
            version: 0.19.0
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: node-feature-discovery
        values: <values>
    flux/source:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata:
        name: kubernetes-sigs-github-io-node-feature-discovery-charts
        namespace: flux-system
      spec:
        interval: 10m
        url: https://kubernetes-sigs.github.io/node-feature-discovery/charts
    helm/upstream.env:
      CHART: node-feature-discovery
      REPO: https://kubernetes-sigs.github.io/node-feature-discovery/charts
      VERSION: 0.19.0
    helmfile/file: level-0.yaml
    helmfile/release:
      chart: kubernetes-sigs-github-io-node-feature-discovery-charts/node-feature-discovery
      name: nfd
      namespace: node-feature-discovery
      needs: <the release before it>
      values:
        - ./NNN-nfd/values.yaml
      version: 0.19.0
    helmfile/repository:
      name: kubernetes-sigs-github-io-node-feature-discovery-charts
      url: https://kubernetes-sigs.github.io/node-feature-discovery/charts
