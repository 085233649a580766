# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{without: [ocp]}]
---
when: always
holds:
  nvsentinel:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: nvsentinel
        namespace: argocd
      spec:
        destination:
          namespace: nvsentinel
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: nvsentinel
            helm:
              valueFiles:
                - $values/NNN-nvsentinel/values.yaml
            repoURL: oci://ghcr.io/nvidia/nvsentinel
            targetRevision: v1.9.0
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
        name: nvsentinel
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: nvsentinel
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: ghcr-io-nvidia
              namespace: flux-system
            version: v1.9.0
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: nvsentinel
        values: <values>
    flux/source:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata:
        name: ghcr-io-nvidia
        namespace: flux-system
      spec:
        interval: 10m
        type: oci
        url: oci://ghcr.io/nvidia
    helm/upstream.env:
      CHART: oci://ghcr.io/nvidia/nvsentinel
      REPO: ""
      VERSION: v1.9.0
    helmfile/release:
      chart: ghcr-io-nvidia/nvsentinel
      name: nvsentinel
      namespace: nvsentinel
      needs: <the release before it>
      values:
        - ./NNN-nvsentinel/values.yaml
      version: v1.9.0
    helmfile/repository:
      name: ghcr-io-nvidia
      oci: true
      url: ghcr.io/nvidia
---
when:
  - {with: [aks]}
  - {with: [gb200-eks-ubuntu]}
  - {with: [h100-eks-ubuntu]}
holds:
  nvsentinel:
    helmfile/file: level-3.yaml
---
when: [{without: [aks, gb200-eks-ubuntu, h100-eks-ubuntu]}]
holds:
  nvsentinel:
    helmfile/file: level-2.yaml
