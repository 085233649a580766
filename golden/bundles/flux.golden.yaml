# Written by `aicr-harness golden update`. Do not edit.
apiVersion: aicr-harness/v1
kind: Golden
present: always
---
when: [{with: [h100-ocp-training]}]
holds:
  refused: flux cannot take the Direct component network-operator-ocp-olm, which kubectl applies; use --deployer helm, or describe it as a chart of manifestFiles
---
when: [{without: [h100-ocp-training]}]
holds:
  kustomization.yaml:
    apiVersion: kustomize.config.k8s.io/v1beta1
    kind: Kustomization
  sources/gitrepo-github-com-your-org-your-repo.yaml:
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: GitRepository
    metadata:
      name: github-com-your-org-your-repo
      namespace: flux-system
    spec:
      interval: 10m
      ref:
        branch: main
      url: https://github.com/YOUR_ORG/YOUR_REPO.git
