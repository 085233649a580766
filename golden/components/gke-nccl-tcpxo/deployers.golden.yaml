# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [h100-gke-cos]}]
---
when: always
holds:
  gke-nccl-tcpxo:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: gke-nccl-tcpxo
        namespace: argocd
      spec:
        destination:
          namespace: kube-system
          server: https://kubernetes.default.svc
        project: default
        source:
          path: NNN-gke-nccl-tcpxo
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
      name: gke-nccl-tcpxo
      type: application
      version: 0.1.0
    flux/helmrelease.yaml:
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: gke-nccl-tcpxo
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: ./gke-nccl-tcpxo
            interval: 5m
            sourceRef:
              kind: GitRepository
              name: github-com-your-org-your-repo
              namespace: flux-system
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: kube-system
        values:
          gke-nccl-tcpxo: <values>
    helm/Chart.yaml:
      apiVersion: v2
      appVersion: 0.1.0
      description: Manifests of gke-nccl-tcpxo
      name: gke-nccl-tcpxo
      type: application
      version: 0.1.0
    helmfile/file: level-2.yaml
    helmfile/release:
      chart: ./NNN-gke-nccl-tcpxo
      name: gke-nccl-tcpxo
      namespace: kube-system
      needs: <the release before it>
      values:
        - ./NNN-gke-nccl-tcpxo/values.yaml
