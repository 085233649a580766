# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [ocp]}]
---
when: always
holds:
  gpu-operator-ocp:
    helm/Chart.yaml:
      apiVersion: v2
      appVersion: 0.1.0
      description: Manifests of gpu-operator-ocp
      name: gpu-operator-ocp
      type: application
      version: 0.1.0
---
when: [{without: [h100-ocp-training]}]
holds:
  gpu-operator-ocp:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: gpu-operator-ocp
        namespace: argocd
      spec:
        destination:
          namespace: gpu-operator
          server: https://kubernetes.default.svc
        project: default
        source:
          path: NNN-gpu-operator-ocp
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
      name: gpu-operator-ocp
      type: application
      version: 0.1.0
    flux/helmrelease.yaml:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: gpu-operator-ocp
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: ./gpu-operator-ocp
            interval: 5m
            sourceRef:
              kind: GitRepository
              name: github-com-your-org-your-repo
              namespace: flux-system
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: gpu-operator
        values:
          gpu-operator-ocp: <values>
    helmfile/file: level-3.yaml
    helmfile/release:
      chart: ./NNN-gpu-operator-ocp
      name: gpu-operator-ocp
      namespace: gpu-operator
      needs: <the release before it>
      values:
        - ./NNN-gpu-operator-ocp/values.yaml
