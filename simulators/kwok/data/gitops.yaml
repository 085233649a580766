# The deployers whose own controllers run in the live lane.
#
# `objects` install one, after those that its `program` prints. `root` points it at the bundle's repository.
# `state` is read for the last root object and for each of `releases`, with the variables `self` and `commit`.
# `nudge` makes it look at the repository again.
flux:
  title: Flux
  namespace: flux-system
  program: [flux, install, --export, "--components=source-controller,kustomize-controller,helm-controller",
            --network-policy=false]
  # By default a release looks at those that it depends on only every 30 s.
  arguments: {helm-controller: [--requeue-dependency=1s]}
  root:
    - apiVersion: source.toolkit.fluxcd.io/v1
      kind: GitRepository
      metadata: {name: aicr-harness, namespace: flux-system}
      spec: {interval: 10m, url: "https://git.invalid/bundle.git", ref: {branch: main}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: aicr-harness, namespace: flux-system}
      spec: {interval: 10m, path: ./, prune: true, sourceRef: {kind: GitRepository, name: aicr-harness}}
  releases: {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease}
  nudge: {apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, annotation: reconcile.fluxcd.io/requestedAt}
  state:
    done: >-
      ${self.status.observedGeneration == self.metadata.generation
        and commit in (self.status.lastAppliedRevision or commit)
        and [one for one in self.status.conditions if one.type == 'Ready' and one.status == 'True']}
    failed: >-
      ${[one for one in self.status.conditions if one.type == 'Stalled' and one.status == 'True'
         and one.observedGeneration == self.metadata.generation]}
    waits: ${[one for one in self.status.conditions if one.reason == 'DependencyNotReady']}
    says: ${[one.message for one in self.status.conditions if one.type == 'Ready'][0]}

argocd:
  title: Argo CD
  namespace: argocd
  # Its core, with no more than a sync needs. Its CRDs here take anything; `charts check` has their schemas.
  kinds:
    - {apiVersion: argoproj.io/v1alpha1, kind: Application, plural: applications}
    - {apiVersion: argoproj.io/v1alpha1, kind: AppProject, plural: appprojects}
  objects:
    - {apiVersion: v1, kind: Namespace, metadata: {name: argocd}}
    - {apiVersion: v1, kind: ServiceAccount, metadata: {name: controller, namespace: argocd}}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: argocd}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
      subjects: [{kind: ServiceAccount, name: controller, namespace: argocd}]
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: argocd-cm, namespace: argocd, labels: {app.kubernetes.io/part-of: argocd}}
      data:
        # Without this, a wave does not wait for its Applications. One that is Degraded for a moment would fail it.
        resource.customizations.health.argoproj.io_Application: |
          local status = obj.status or {}
          local is_done = status.history ~= nil and status.health ~= nil and status.health.status == "Healthy"
          return {status = is_done and "Healthy" or "Progressing"}
        # No server, disk, load balancer or metric stands behind these.
        resource.customizations.health.apiregistration.k8s.io_APIService: &healthy 'return {status = "Healthy"}'
        resource.customizations.health.PersistentVolumeClaim: *healthy
        resource.customizations.health.Service: *healthy
        resource.customizations.health.networking.k8s.io_Ingress: *healthy
        resource.customizations.health.autoscaling_HorizontalPodAutoscaler: *healthy
        # Argo CD would look at a new one again only after minutes.
        resource.customizations.health.apiextensions.k8s.io_CustomResourceDefinition: *healthy
    - apiVersion: v1
      kind: Secret
      metadata: {name: argocd-secret, namespace: argocd, labels: {app.kubernetes.io/part-of: argocd}}
      stringData: {server.secretkey: unused}
    - apiVersion: argoproj.io/v1alpha1
      kind: AppProject
      metadata: {name: default, namespace: argocd}
      spec:
        sourceRepos: ["*"]
        destinations: [{server: "*", namespace: "*"}]
        clusterResourceWhitelist: [{group: "*", kind: "*"}]
    - apiVersion: v1
      kind: Service
      metadata: {name: redis, namespace: argocd}
      spec: {selector: {app: redis}, ports: [{port: 6379}]}
    - apiVersion: v1
      kind: Service
      metadata: {name: repo-server, namespace: argocd}
      spec: {selector: {app: repo-server}, ports: [{port: 8081}]}
    - apiVersion: v1
      kind: Pod
      metadata: {name: redis, namespace: argocd, labels: {app: redis}}
      spec:
        serviceAccountName: controller
        containers:
          - name: redis
            image: public.ecr.aws/docker/library/redis:8.2.3-alpine
            command: [redis-server, --save, "", --appendonly, "no", --protected-mode, "no"]
    - apiVersion: v1
      kind: Pod
      metadata: {name: repo-server, namespace: argocd, labels: {app: repo-server}}
      spec:
        serviceAccountName: controller
        containers:
          - name: repo-server
            image: &argocd quay.io/argoproj/argocd:v3.4.7
            command: [argocd-repo-server, "--redis=redis:6379"]
            env: [{name: ARGOCD_GPG_ENABLED, value: "false"}]
    - apiVersion: v1
      kind: Pod
      metadata: {name: application-controller, namespace: argocd}
      spec:
        serviceAccountName: controller
        containers:
          - name: application-controller
            image: *argocd
            command: [argocd-application-controller, "--redis=redis:6379", "--repo-server=repo-server:8081",
                      --persist-resource-health]
            env: [{name: ARGOCD_SYNC_WAVE_DELAY, value: "0"}]
  rootFile: app-of-apps.yaml
  releases: &applications {apiVersion: argoproj.io/v1alpha1, kind: Application}
  nudge: {<<: *applications, annotation: argocd.argoproj.io/refresh}
  state:
    # An object from which the server drops a field stays OutOfSync for ever, and works.
    done: >-
      ${self.status.health.status == 'Healthy'
        and [one for one in self.status.history
               + ([self.status.sync] if self.status.sync.status == 'Synced' and not self.operation else [])
             if commit in (one.revisions or [one.revision])]}
    failed: >-
      ${self.status.operationState.phase in ['Failed', 'Error'] and not self.operation
        and commit in (self.status.operationState.syncResult.revisions
                       or [self.status.operationState.syncResult.revision])}
    says: >-
      ${self.status.conditions[0].message
        or (self.status.operationState.message if self.status.operationState.phase != 'Succeeded')
        or join([one.kind + ' ' + one.name + ' stays ' + one.health.status
                 + (' (' + one.health.message + ')' if one.health.message else '')
                 for one in self.status.resources if one.health.status and one.health.status != 'Healthy'], ', ')
        or 'it stays ' + self.status.health.status}
