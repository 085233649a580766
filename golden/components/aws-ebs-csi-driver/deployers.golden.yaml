# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: [{with: [eks]}]
---
when: always
holds:
  aws-ebs-csi-driver:
    argocd/application.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        annotations:
          argocd.argoproj.io/sync-wave: <position>
        name: aws-ebs-csi-driver
        namespace: argocd
      spec:
        destination:
          namespace: kube-system
          server: https://kubernetes.default.svc
        project: default
        sources:
          - chart: aws-ebs-csi-driver
            helm:
              valueFiles:
                - $values/NNN-aws-ebs-csi-driver/values.yaml
            repoURL: https://kubernetes-sigs.github.io/aws-ebs-csi-driver
            targetRevision: 2.59.0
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
        name: aws-ebs-csi-driver
        namespace: flux-system
      spec:
        chart:
          spec:
            chart: aws-ebs-csi-driver
            interval: 5m
            sourceRef:
              kind: HelmRepository
              name: kubernetes-sigs-github-io-aws-ebs-csi-driver
              namespace: flux-system
            version: 2.59.0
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
        name: kubernetes-sigs-github-io-aws-ebs-csi-driver
        namespace: flux-system
      spec:
        interval: 10m
        url: https://kubernetes-sigs.github.io/aws-ebs-csi-driver
    helm/upstream.env:
      CHART: aws-ebs-csi-driver
      REPO: https://kubernetes-sigs.github.io/aws-ebs-csi-driver
      VERSION: 2.59.0
    helmfile/file: level-0.yaml
    helmfile/release:
      chart: kubernetes-sigs-github-io-aws-ebs-csi-driver/aws-ebs-csi-driver
      name: aws-ebs-csi-driver
      namespace: kube-system
      needs: <the release before it>
      values:
        - ./NNN-aws-ebs-csi-driver/values.yaml
      version: 2.59.0
    helmfile/repository:
      name: kubernetes-sigs-github-io-aws-ebs-csi-driver
      url: https://kubernetes-sigs.github.io/aws-ebs-csi-driver
