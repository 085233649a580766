# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [ocp]}]
---
when: always
holds:
  nfd-ocp:
    helm/Chart.yaml:
      apiVersion: v2
      appVersion: 0.1.0
      description: Manifests of nfd-ocp
      name: nfd-ocp
      type: application
      version: 0.1.0
---
when: [{without: [h100-ocp-training]}]
holds:
  nfd-ocp:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: nfd-ocp
        namespace: argocd
      spec:
        destination:
          namespace: openshift-nfd
          server: https://kubernetes.default.svc
        project: default
        source:
          path: NNN-nfd-ocp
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
      name: nfd-ocp
      type: application
      version: 0.1.0
    flux/helmrelease.yaml:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: nfd-ocp
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: ./nfd-ocp
            interval: 5m
            sourceRef:
              kind: GitRepository
              name: github-com-your-org-your-repo
              namespace: flux-system
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: openshift-nfd
    helmfile/file: level-1.yaml
    helmfile/release:
      chart: ./NNN-nfd-ocp
      name: nfd-ocp
      namespace: openshift-nfd
      needs: <the release before it>
      values:
        - ./NNN-nfd-ocp/values.yaml
