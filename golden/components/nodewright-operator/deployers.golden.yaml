# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{without: [kind, ocp]}]
---
when: always
holds:
  nodewright-operator:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: nodewright-operator
        namespace: argocd
      spec:
        destination:
          namespace: skyhook
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: nodewright
            helm:
              valueFiles:
                - $values/NNN-nodewright-operator/values.yaml
            repoURL: oci://ghcr.io/nvidia/nodewright/charts/nodewright
            targetRevision: v0.17.1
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
        name: nodewright-operator
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: nodewright
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: ghcr-io-nvidia-nodewright-charts
              namespace: flux-system
            version: v0.17.1
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: skyhook
        values: <values>
    flux/source:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata:
        name: ghcr-io-nvidia-nodewright-charts
        namespace: flux-system
      spec:
        interval: 10m
        type: oci
        url: oci://ghcr.io/nvidia/nodewright/charts
    helm/upstream.env:
      CHART: oci://ghcr.io/nvidia/nodewright/charts/nodewright
      REPO: ""
      VERSION: v0.17.1
    helmfile/file: level-0.yaml
    helmfile/release:
      chart: ghcr-io-nvidia-nodewright-charts/nodewright
      name: nodewright-operator
      namespace: skyhook
      needs: <the release before it>
      values:
        - ./NNN-nodewright-operator/values.yaml
      version: v0.17.1
    helmfile/repository:
      name: ghcr-io-nvidia-nodewright-charts
      oci: true
      url: ghcr.io/nvidia/nodewright/charts
