# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: always
holds:
  kai-scheduler:
    helm/upstream.env:
      CHART: oci://ghcr.io/kai-scheduler/kai-scheduler/kai-scheduler
      REPO: ""
      VERSION: v0.14.1
---
when:
  - {with: [aks]}
  - {with: [gb200-eks-ubuntu]}
  - {with: [h100-eks-ubuntu]}
holds:
  kai-scheduler:
    helmfile/file: level-3.yaml
---
when: [{with: [ocp], without: [h100-ocp-training]}]
holds:
  kai-scheduler:
    helmfile/file: level-4.yaml
---
when: [{without: [aks, gb200-eks-ubuntu, h100-eks-ubuntu, ocp]}]
holds:
  kai-scheduler:
    helmfile/file: level-2.yaml
---
when: [{without: [h100-ocp-training]}]
holds:
  kai-scheduler:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: kai-scheduler
        namespace: argocd
      spec:
        destination:
          namespace: kai-scheduler
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: kai-scheduler
            helm:
              valueFiles:
                - $values/NNN-kai-scheduler/values.yaml
            repoURL: oci://ghcr.io/kai-scheduler/kai-scheduler/kai-scheduler
            targetRevision: v0.14.1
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
        name: kai-scheduler
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: kai-scheduler
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: ghcr-io-kai-scheduler-kai-scheduler
              namespace: flux-system
            version: v0.14.1
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: kai-scheduler
        values: <values>
    flux/source:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata:
        name: ghcr-io-kai-scheduler-kai-scheduler
        namespace: flux-system
      spec:
        interval: 10m
        type: oci
        url: oci://ghcr.io/kai-scheduler/kai-scheduler
    helmfile/release:
      chart: ghcr-io-kai-scheduler-kai-scheduler/kai-scheduler
      disableValidation: true
      name: kai-scheduler
      namespace: kai-scheduler
      needs: <the release before it>
      timeout: 1200
      values:
        - ./NNN-kai-scheduler/values.yaml
      version: v0.14.1
      wait: false
    helmfile/repository:
      name: ghcr-io-kai-scheduler-kai-scheduler
      oci: true
      url: ghcr.io/kai-scheduler/kai-scheduler
