# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [dynamo]}]
---
when: always
holds:
  dynamo-platform:
    helm/upstream.env:
      CHART: dynamo-platform
      REPO: https://helm.ngc.nvidia.com/nvidia/ai-dynamo
      VERSION: 1.2.1
---
when:
  - {with: [aks]}
  - {with: [gb200-eks-ubuntu]}
  - {with: [h100-eks-ubuntu]}
holds:
  dynamo-platform:
    helmfile/file: level-4.yaml
---
when: [{with: [ocp], without: [h100-ocp-training]}]
holds:
  dynamo-platform:
    helmfile/file: level-5.yaml
---
when: [{without: [aks, gb200-eks-ubuntu, h100-eks-ubuntu, ocp]}]
holds:
  dynamo-platform:
    helmfile/file: level-3.yaml
---
when: [{without: [h100-ocp-training]}]
holds:
  dynamo-platform:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: dynamo-platform
        namespace: argocd
      spec:
        destination:
          namespace: dynamo-system
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: dynamo-platform
            helm:
              valueFiles:
                - $values/NNN-dynamo-platform/values.yaml
            repoURL: https://helm.ngc.nvidia.com/nvidia/ai-dynamo
            targetRevision: 1.2.1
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
        name: dynamo-platform
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: dynamo-platform
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: helm-ngc-nvidia-com-nvidia-ai-dynamo
              namespace: flux-system
            version: 1.2.1
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: dynamo-system
        values: <values>
    flux/source:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata:
        name: helm-ngc-nvidia-com-nvidia-ai-dynamo
        namespace: flux-system
      spec:
        interval: 10m
        url: https://helm.ngc.nvidia.com/nvidia/ai-dynamo
    helmfile/release:
      chart: helm-ngc-nvidia-com-nvidia-ai-dynamo/dynamo-platform
      name: dynamo-platform
      namespace: dynamo-system
      needs: <the release before it>
      values:
        - ./NNN-dynamo-platform/values.yaml
      version: 1.2.1
    helmfile/repository:
      name: helm-ngc-nvidia-com-nvidia-ai-dynamo
      url: https://helm.ngc.nvidia.com/nvidia/ai-dynamo
