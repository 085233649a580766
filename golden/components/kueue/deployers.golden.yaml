# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [training]}]
---
when: always
holds:
  kueue:
    helm/upstream.env:
      CHART: oci://registry.k8s.io/kueue/charts/kueue
      REPO: ""
      VERSION: 0.17.1
  kueue-post:
    helm/Chart.yaml:
      apiVersion: v2
      appVersion: 0.1.0
      description: Manifests of kueue
      name: kueue-post
      type: application
      version: 0.1.0
---
when: [{without: [h100-ocp-training]}]
holds:
  kueue:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: kueue
        namespace: argocd
      spec:
        destination:
          namespace: kueue-system
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: kueue
            helm:
              valueFiles:
                - $values/NNN-kueue/values.yaml
            repoURL: oci://registry.k8s.io/kueue/charts/kueue
            targetRevision: 0.17.1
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
        name: kueue
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: kueue
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: registry-k8s-io-kueue-charts
              namespace: flux-system
            version: 0.17.1
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: kueue-system
        values: <values>
    flux/source:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata:
        name: registry-k8s-io-kueue-charts
        namespace: flux-system
      spec:
        interval: 10m
        type: oci
        url: oci://registry.k8s.io/kueue/charts
    helmfile/file: level-0.yaml
    helmfile/release:
      chart: registry-k8s-io-kueue-charts/kueue
      name: kueue
      namespace: kueue-system
      needs: <the release before it>
      values:
        - ./NNN-kueue/values.yaml
      version: 0.17.1
    helmfile/repository:
      name: registry-k8s-io-kueue-charts
      oci: true
      url: registry.k8s.io/kueue/charts
  kueue-post:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: kueue-post
        namespace: argocd
      spec:
        destination:
          namespace: kueue-system
          server: https://kubernetes.default.svc
        project: default
        source:
          path: NNN-kueue-post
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
      name: kueue-post
      type: application
      version: 0.1.0
    flux/helmrelease.yaml:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: kueue-post
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: ./kueue-post
            interval: 5m
            sourceRef:
              kind: GitRepository
              name: github-com-your-org-your-repo
              namespace: flux-system
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: kueue-system
        values:
          kueue: <values>
    helmfile/file: level-0.yaml
    helmfile/release:
      chart: ./NNN-kueue-post
      disableValidation: true
      name: kueue-post
      namespace: kueue-system
      needs: <the release before it>
      values:
        - ./NNN-kueue-post/values.yaml
