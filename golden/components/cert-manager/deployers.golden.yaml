# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: always
holds:
  cert-manager:
    helm/upstream.env:
      CHART: cert-manager
      REPO: https://charts.jetstack.io
      VERSION: v1.20.2
---
when: [{without: [h100-ocp-training]}]
holds:
  cert-manager:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: cert-manager
        namespace: argocd
      spec:
        destination:
          namespace: cert-manager
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: cert-manager
            helm:
              valueFiles:
                - $values/NNN-cert-manager/values.yaml
            repoURL: https://charts.jetstack.io
            targetRevision: 1.20.2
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
        name: cert-manager
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: cert-manager
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: charts-jetstack-io
              namespace: flux-system
            version: 1.20.2
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: cert-manager
        values: <values>
    flux/source:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata:
        name: charts-jetstack-io
        namespace: flux-system
      spec:
        interval: 10m
        url: https://charts.jetstack.io
    helmfile/file: level-0.yaml
    helmfile/release:
      chart: charts-jetstack-io/cert-manager
      name: cert-manager
      namespace: cert-manager
      needs: <the release before it>
      values:
        - ./NNN-cert-manager/values.yaml
      version: v1.20.2
    helmfile/repository:
      name: charts-jetstack-io
      url: https://charts.jetstack.io
