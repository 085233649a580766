# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: always
holds:
  app-of-apps.yaml:
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata:
      name: nvidia-stack
      namespace: argocd
    spec:
      destination:
        namespace: argocd
        server: https://kubernetes.default.svc
      project: default
      source:
        directory:
          include: "*/application.yaml"
          recurse: true
        path: "."
        repoURL: https://github.com/YOUR-ORG/YOUR-REPO.git
        targetRevision: main
      syncPolicy:
        automated:
          prune: true
          selfHeal: true
