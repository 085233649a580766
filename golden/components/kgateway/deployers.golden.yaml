# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [inference]}]
---
when: always
holds:
  kgateway:
    helm/upstream.env:
      CHART: oci://cr.kgateway.dev/kgateway-dev/charts/kgateway
      REPO: ""
      VERSION: v2.0.0
---
when: [{without: [h100-ocp-training]}]
holds:
  kgateway:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: kgateway
        namespace: argocd
      spec:
        destination:
          namespace: kgateway-system
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: kgateway
            helm:
              valueFiles:
                - $values/NNN-kgateway/values.yaml
            repoURL: oci://cr.kgateway.dev/kgateway-dev/charts/kgateway
            targetRevision: v2.0.0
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
        name: kgateway
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: kgateway
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: cr-kgateway-dev-kgateway-dev-charts
              namespace: flux-system
            version: v2.0.0
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: kgateway-system
        values: <values>
    flux/source:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata:
        name: cr-kgateway-dev-kgateway-dev-charts
        namespace: flux-system
      spec:
        interval: 10m
        type: oci
        url: oci://cr.kgateway.dev/kgateway-dev/charts
    helmfile/file: level-1.yaml
    helmfile/release:
      chart: cr-kgateway-dev-kgateway-dev-charts/kgateway
      name: kgateway
      namespace: kgateway-system
      needs: <the release before it>
      values:
        - ./NNN-kgateway/values.yaml
      version: v2.0.0
    helmfile/repository:
      name: cr-kgateway-dev-kgateway-dev-charts
      oci: true
      url: cr.kgateway.dev/kgateway-dev/charts
