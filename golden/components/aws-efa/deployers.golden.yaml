# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [eks]}]
---
when: always
holds:
  aws-efa:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: aws-efa
        namespace: argocd
      spec:
        destination:
          namespace: kube-system
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: aws-efa-k8s-device-plugin
            helm:
              valueFiles:
                - $values/NNN-aws-efa/values.yaml
            repoURL: https://aws.github.io/eks-charts
            targetRevision: 0.5.29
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
        name: aws-efa
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: aws-efa-k8s-device-plugin
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: aws-github-io-eks-charts
              namespace: flux-system
            version: 0.5.29
        dependsOn: <the release before it>
        install:
          createNamespace: true
        interval: 10m
        targetNamespace: kube-system
        values: <values>
    flux/source:
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata:
        name: aws-github-io-eks-charts
        namespace: flux-system
      spec:
        interval: 10m
        url: https://aws.github.io/eks-charts
    helm/upstream.env:
      CHART: aws-efa-k8s-device-plugin
      REPO: https://aws.github.io/eks-charts
      VERSION: v0.5.29
    helmfile/file: level-0.yaml
    helmfile/release:
      chart: aws-github-io-eks-charts/aws-efa-k8s-device-plugin
      name: aws-efa
      namespace: kube-system
      needs: <the release before it>
      values:
        - ./NNN-aws-efa/values.yaml
      version: v0.5.29
    helmfile/repository:
      name: aws-github-io-eks-charts
      url: https://aws.github.io/eks-charts
