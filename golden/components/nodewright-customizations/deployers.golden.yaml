# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present:
  - {with: [h100-aks-ubuntu]}
  - {with: [gb200-eks-ubuntu]}
  - {with: [h100-eks-ubuntu]}
---
when: always
holds:
  nodewright-customizations:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: nodewright-customizations
        namespace: argocd
      spec:
        destination:
          namespace: skyhook
          server: https://kubernetes.default.svc
        project: default
        source:
          path: NNN-nodewright-customizations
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
      name: nodewright-customizations
      type: application
      version: 0.1.0
    flux/helmrelease.yaml:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: nodewright-customizations
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: ./nodewright-customizations
            interval: 5m
            sourceRef:
              kind: GitRepository
              name: github-com-your-org-your-repo
              namespace: flux-system
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: skyhook
        values:
          nodewright-customizations: <values>
    helm/Chart.yaml:
      apiVersion: v2
      appVersion: 0.1.0
      description: Manifests of nodewright-customizations
      name: nodewright-customizations
      type: application
      version: 0.1.0
    helmfile/file: level-1.yaml
    helmfile/release:
      chart: ./NNN-nodewright-customizations
      name: nodewright-customizations
      namespace: skyhook
      needs: <the release before it>
      values:
        - ./NNN-nodewright-customizations/values.yaml
