# Cases for the rules of harness/recipe/bundle/data/validations.yaml.
#
# `sound` draws no finding. It has each component's values, the `namespaces` of those that need one, and edits of the
# `recipe`. The function is declared for `web`, with the severity warning.
# A case is what happens, with some words of the finding, and then dotted edits of `sound`. The value `absent` removes a
# key, and `dynamic` is that flag.

nfd:
  sound:
    network-operator: {}
    nfd: {worker: {config: {core: {noPublishFeatures: [cpu.*]}}}}
  cases:
    - [refused finds no NIC node, nfd.worker.config.core.noPublishFeatures: [pci.device]]
    - [refused finds no NIC node, nfd.worker.config.core.noPublishFeatures: [pci.*]]
    - [passed, nfd.worker.config.core.noPublishFeatures: ["pci*device", pci]]
    - [passed, {nfd.worker.config.core.noPublishFeatures: ["*"], network-operator.enabled: false}]
    - - passed
      - nfd.worker.config: {core: {noPublishFeatures: ["*"]}, sources: {custom: [{labels: {pci-15b3.present: "true"}}]}}
    - [warned its other settings, {nfd.worker.config.core.noPublishFeatures: ["*"], nfd.worker.extraArgs: [-a]}]
    - [warned its other settings, {nfd.worker.config.core.noPublishFeatures: ["*"], dynamic: "nfd:worker.config"}]
    - - warned may wait for a driver
      - nfd.worker.config.sources.custom: [{labels: {feature.node.kubernetes.io/pci-15b3.present: "true"}}]
        network-operator.enabled: false

CheckNVSentinelPreflightDCGMReachable:
  sound:
    web: {global: {preflight: {enabled: true}}}
    gpu-operator: {dcgm: {enabled: true}}
    namespaces: {gpu-operator: gpu-operator}
  cases:
    - [passed, {web.global.preflight.enabled: false, gpu-operator.enabled: false}]
    - [warned guarded-path, {web.global.preflight.enabled: false, dynamic: "web:global"}]
    - [warned guarded-path, dynamic: "web:preflight.initContainers"]
    - [warned guarded-path, dynamic: "gpu-operator:dcgm"]
    - [passed, dynamic: "web:preflight.image"]
    - [refused are a list, web.preflight.initContainers: a]
    - [refused twice, web.preflight.initContainers: [{name: preflight-dcgm-diag}, {name: preflight-dcgm-diag}]]
    - [refused one HOST:PORT, web.preflight.initContainers: [{name: preflight-dcgm-diag}]]
    - [passed, {web.preflight.initContainers: [{name: other}], gpu-operator.enabled: false}]
    - - refused one HOST:PORT
      - web.preflight.initContainers: [{name: preflight-dcgm-diag, env: [{name: DCGM_HOSTENGINE_ADDR, value: "a,b"}]}]
    - - refused port 5555
      - web.preflight.initContainers:
          - {name: preflight-dcgm-diag, env: [{name: DCGM_HOSTENGINE_ADDR, value: "nvidia-dcgm.gpu-operator.svc:1"}]}
    - - passed
      - web.preflight.initContainers:
          - {name: preflight-dcgm-diag, env: [{name: DCGM_HOSTENGINE_ADDR, value: nvidia-dcgm.a.svc.cluster.local}]}
        namespaces.gpu-operator: a
    - - passed
      - web.preflight.initContainers:
          - {name: preflight-dcgm-diag, env: [{name: DCGM_HOSTENGINE_ADDR, value: "own.gpu-operator.svc:1"}]}
        gpu-operator.enabled: false
    - [refused nothing serves, gpu-operator.dcgm: {}]
    - [refused nothing serves, gpu-operator.enabled: false]
    - [refused nothing serves, namespaces.gpu-operator: privileged]

CheckNVSentinelSlurmDrainMonitorRequiresSlinky:
  sound:
    web: {global: {slurmDrainMonitor: {enabled: true}}}
    slinky-slurm: {}
    namespaces: {slinky-slurm: slurm}
  cases:
    - [passed, {web.global.slurmDrainMonitor.enabled: false, slinky-slurm.enabled: false}]
    - [warned guarded-path, dynamic: "web:slurm-drain-monitor"]
    - [warned guarded-path, dynamic: "slinky-slurm:enabled"]
    - [refused no Slurm to watch, slinky-slurm.enabled: false]
    - [refused namespace to other, namespaces.slinky-slurm: other]
    - [refused namespace to slurm, web.slurm-drain-monitor.namespace: " "]
    - [passed, {namespaces.slinky-slurm: other, web.slurm-drain-monitor.namespace: ""}]

CheckNVSentinelRemediationPipelineCoherent:
  sound:
    web:
      global:
        faultQuarantine: {enabled: true}
        nodeDrainer: {enabled: true}
        faultRemediation: {enabled: true}
        healthEventsAnalyzer: {enabled: true}
        janitor: {enabled: true}
        janitorProvider: {enabled: true}
        datastore:
          provider: mongodb
          credentialsFromSecret: {name: nvsentinel-mongodb-uri}
          auth: {mechanism: x509, clientCertSecretName: nvsentinel-mongodb-app-client}
    gpu-operator: {dcgm: {enabled: true}}
    psmdb-operator: {}
    nvsentinel-mongodb: {}
    namespaces: {web: a, psmdb-operator: a, nvsentinel-mongodb: a, gpu-operator: gpu-operator}
  cases:
    - [passed, {web.global: {}, dynamic: "web:global.datastore"}]
    - [warned guarded-path, {web.global: {}, dynamic: "web:global.janitor"}]
    - [warned guarded-path, dynamic: "web:global.datastore"]
    - [warned guarded-path, dynamic: "gpu-operator:gfd"]
    - [passed, dynamic: "web:global.dryRun"]
    - [warned guarded-path, {web.global.janitor.enabled: false, dynamic: "web:global.dryRun"}]
    - [refused embedded MongoDB, web.global.mongodbStore.enabled: true]
    - [refused mongodb or postgresql, web.global: {eventExporter: {enabled: true}}]
    - [refused cannot log in, web.global.datastore.auth.mechanism: scram]
    - [passed, {web.global.datastore: {provider: mongodb}, psmdb-operator.enabled: false}]
    - [refused needs psmdb-operator, psmdb-operator.enabled: false]
    - [refused needs nvsentinel-mongodb, namespaces.nvsentinel-mongodb: b]
    - [refused in PostgreSQL, web.global.datastore.provider: postgresql]
    - [passed, web.global: {faultQuarantine: {enabled: true}, datastore: {provider: postgresql}}]
    - [refused enable global.faultQuarantine, web.global.faultQuarantine.enabled: false]
    - [refused enable global.nodeDrainer, web.global.nodeDrainer.enabled: false]
    - [refused true or false, web.global.dryRun: "false"]
    - [refused nothing repairs, web.global.janitor.enabled: false]
    - [passed, {web.global.janitor.enabled: false, web.global.healthEventsAnalyzer: absent, web.global.dryRun: true}]
    - [refused again and again, web.global.healthEventsAnalyzer.enabled: false]
    - [refused again and again, web.health-events-analyzer.config: own]
    - [refused again and again, web.health-events-analyzer.enableMultipleRemediationsRule: false]
    - [passed, web.health-events-analyzer.enableMultipleRemediationsRule: true]
    - [refused enable global.metadataCollector, web.global.metadataCollector.enabled: false]
    - [refused cannot reboot, web.global.janitorProvider.enabled: false]
    - [refused clean path, web.janitor.config.controllers.gpuReset.resetJob.driverRoot: /]
    - [refused clean path, web.janitor.config.controllers.gpuReset.resetJob.driverRoot: /a/]
    - [passed, web.janitor.config.controllers.gpuReset.resetJob.driverRoot: /a]
    - [refused an absolute path, web.janitor.config.controllers.gpuReset.resetJob.hostDriverRootPath: a]
    - [refused NRI plugin, gpu-operator.cdi.nriPluginEnabled: true]
    - - passed
      - gpu-operator.cdi.nriPluginEnabled: true
        web.janitor.config.controllers.gpuReset.resetJob.runtimeClassName: ""
    - ["refused the operator's, runc", gpu-operator.operator.runtimeClass: runc]
    - [refused hostDriverRootPath to /opt, gpu-operator.hostPaths.driverInstallDir: /opt]
    - [passed, gpu-operator.hostPaths.driverInstallDir: /run/nvidia/driver/]
    - - refused GKE installs
      - {gpu-operator.driver.enabled: false, gpu-operator.hostPaths.driverInstallDir: /home/kubernetes/bin/nvidia}
    - [refused stays empty, gpu-operator.driver.enabled: false]
    - - passed
      - {gpu-operator.driver.enabled: false, web.janitor.config.controllers.gpuReset.resetJob.hostDriverRootPath: /}
    - [passed, gpu-operator.enabled: false]
    - [refused teardownTimeout, web.janitor.config.controllers.gpuReset.serviceManager.spec.restoreTimeout: 1m]
    - - refused back after a reset
      - web.janitor.config.controllers.gpuReset.serviceManager.spec:
          {teardownTimeout: 1m, restoreTimeout: 1m, apps: [{nodeLabel: a, enabledValue: b, disabledValue: b}]}
    - [refused spec.namespace to other, namespaces.gpu-operator: other]
    - [refused waits for nvidia-dcgm after, gpu-operator.dcgm: absent]
    - [refused waits for gpu-feature-discovery, gpu-operator.gfd.enabled: false]
    - [passed, {gpu-operator.gfd.enabled: false, web.janitor.config.controllers.gpuReset.serviceManager.name: own}]
    - - passed
      - gpu-operator.gfd.enabled: false
        web.janitor.config.controllers.gpuReset.serviceManager.spec:
          namespace: gpu-operator
          teardownTimeout: 5m
          restoreTimeout: 1h30m
          apps: [{appSelector: {app: nvidia-dcgm}, nodeLabel: a, enabledValue: "true", disabledValue: "false"}]

CheckNVSentinelSlurmCustomDrainCoherent:
  sound:
    web:
      global: {nodeDrainer: {enabled: true}, faultRemediation: {enabled: true}}
      node-drainer:
        userNamespaces: []
        customDrain:
          enabled: true
          apiGroup: nvsentinel.nvidia.com
          version: v1alpha1
          kind: DrainRequest
          resource: drainrequests
          namespace: a
          statusConditionType: DrainComplete
          statusConditionStatus: "True"
          templateConfigMapName: slinky-drain-template
          templateFileName: drain-template.yaml
          templateMountPath: /etc/a
          timeout: "1800"
    slinky-slurm:
      controller: {podSpec: {nodeSelector: {pool: system}}}
      restapi: {podSpec: {nodeSelector: {pool: system}}}
      loginsets: {slinky: {podSpec: {nodeSelector: {pool: system}}}}
      nodesets: {slinky: {podSpec: {nodeSelector: {pool: gpu}}}}
    slinky-drainer: {slinkyNamespace: slurm}
    slinky-drainer-crds: {}
    slurm-accounting-mariadb: {}
    namespaces: {web: a, slinky-drainer: a, slinky-slurm: slurm}
  cases:
    - [warned guarded-path, dynamic: "web:global.dryRun"]
    - [passed, {web: {}, dynamic: "web:global.dryRun"}]
    - [warned guarded-path, dynamic: "slinky-slurm:restapi"]
    - [warned guarded-path, dynamic: "slinky-drainer:slinkyNamespace"]
    - [refused while its jobs run, web.node-drainer: absent]
    - [passed, {web.node-drainer: absent, web.global.dryRun: true}]
    - [passed, {web.node-drainer: absent, slinky-slurm.enabled: false}]
    - [refused true or false, web.global.dryRun: 1]
    - [refused knows no dry run, web.global.dryRun: true]
    - [refused knows no dry run, web.global.nodeDrainer.enabled: false]
    - [refused needs slinky-drainer-crds, slinky-drainer-crds.enabled: false]
    - [refused mounts a ConfigMap, namespaces.slinky-drainer: b]
    - [refused needs v1alpha1, web.node-drainer.customDrain.version: v1]
    - [refused customDrain.namespace, web.node-drainer.customDrain.namespace: b]
    - [refused never see a drain end, web.node-drainer.customDrain.statusConditionStatus: true]
    - [refused templateMountPath, web.node-drainer.customDrain.templateMountPath: ""]
    - [refused number of seconds, web.node-drainer.customDrain.timeout: 30m]
    - [refused number of seconds, web.node-drainer.customDrain.timeout: 1000000]
    - [passed, web.node-drainer.customDrain.timeout: 999999]
    - [refused leave that empty, web.node-drainer.customDrain.nodeSelector: a=b]
    - [passed, web.node-drainer.customDrain.nodeSelector: " "]
    - [refused other ways to drain, web.node-drainer.userNamespaces: absent]
    - [refused slinkyNamespace to slurm, slinky-drainer.slinkyNamespace: b]
    - [refused pods of restapi, slinky-slurm.restapi.podSpec.nodeSelector: {zone: a}]
    - [refused pods of controller, slinky-slurm.nodesets: absent]
    - [refused pods of accounting, slinky-slurm.accounting.enabled: true]
    - [refused pods of mariadb, namespaces.slurm-accounting-mariadb: slurm]

CheckNVSentinelEventExporterCoherent:
  sound:
    web:
      global: {eventExporter: {enabled: true}}
      event-exporter:
        oidcSecretName: login
        exporter:
          sink: {endpoint: "https://events.test/v1", insecureSkipVerify: false}
          oidc: {tokenUrl: "http://login.auth.svc:8080/token", clientId: a, scope: b}
          metadata: {cluster: c, environment: d, rack_1: e}
  cases:
    - [passed, web: {}]
    - [warned guarded-path, dynamic: "web:event-exporter.image"]
    - [refused flag-missing, web.event-exporter.exporter.oidc.scope: absent]
    - [refused flag-missing, web.event-exporter.exporter.metadata.cluster: my-cluster]
    - [refused drop quotes, web.event-exporter.exporter.oidc.clientId: 'a"b']
    - [passed, web.event-exporter.exporter.oidc.clientId: "a\tb"]
    - [refused plain key, web.event-exporter.exporter.metadata.a b: c]
    - [refused plain key, web.event-exporter.exporter.metadata.a: 1]
    - [refused real host, web.event-exporter.exporter.sink.endpoint: "https://a.Example.com./b"]
    - [refused real host, web.event-exporter.exporter.sink.endpoint: "events.test:443"]
    - [passed, web.event-exporter.exporter.sink.endpoint: "https://counterexample.com/example.com"]
    - [refused unencrypted, web.event-exporter.exporter.sink.endpoint: "http://10.0.0.1"]
    - [passed, web.event-exporter.exporter.sink.endpoint: "http://events"]
    - [refused not verified, web.event-exporter.exporter.oidc.insecureSkipVerify: "false"]
    - [refused name of a Secret, web.event-exporter.oidcSecretName: Login]

CheckNVSentinelLogCollectorCoherent:
  sound:
    web:
      global: {inclusterFileServer: {enabled: true}, faultRemediation: {enabled: true}}
      incluster-file-server: {fullnameOverride: nvsentinel-incluster-file-server}
      fault-remediation:
        logCollector: {enabled: true, uploadURL: "http://nvsentinel-incluster-file-server.a.svc.cluster.local/upload"}
    gpu-operator: {}
    namespaces: {web: a, gpu-operator: gpu-operator}
  cases:
    - [passed, {web: {}, dynamic: "web:global.dryRun"}]
    - [warned guarded-path, {web: {}, dynamic: "web:fault-remediation"}]
    - [warned guarded-path, dynamic: "web:global.dryRun"]
    - [warned guarded-path, dynamic: "gpu-operator:driver.enabled"]
    - [refused logCollector.enabled, web.fault-remediation.logCollector.enabled: "true"]
    - [refused only one of, web.fault-remediation.logCollector.enabled: false]
    - [refused only one of, web.global.inclusterFileServer.enabled: false]
    - [refused global.dryRun, web.global.dryRun: 0]
    - [refused only while it repairs, web.global.dryRun: true]
    - [refused fixed name, web.incluster-file-server: absent]
    - [refused cluster.local:8080/upload, web.incluster-file-server.service.port: 8080]
    - [refused uploads logs to, web.fault-remediation.logCollector.env.UPLOAD_URL_BASE: "http://b"]
    - - passed
      - web.fault-remediation.logCollector.uploadURL:
          http://nvsentinel-incluster-file-server.a.svc.cluster.local:80/upload/
    - [refused no driver container, gpu-operator.driver.enabled: false]
    - [passed, gpu-operator: {driver: {enabled: false}, hostPaths: {driverInstallDir: /home/kubernetes/bin/nvidia}}]
    - [passed, {gpu-operator.enabled: false, web.fault-remediation.logCollector.env.MOCK_MODE: "true"}]
    - [refused gpuOperatorNamespaces to b, namespaces.gpu-operator: b]
    - [passed, {namespaces.gpu-operator: b, web.fault-remediation.logCollector.gpuOperatorNamespaces: b}]

CheckNVSentinelFileServerStorageClass:
  sound:
    web: {global: {inclusterFileServer: {enabled: true}}}
    recipe: {metadata: {defaultStorageClassState: present}}
  cases:
    - [refused cannot judge, recipe.metadata.defaultStorageClassState: Present]
    - [refused shows none, recipe.metadata.defaultStorageClassState: unknown]
    - [warned just one, recipe.metadata.defaultStorageClassState: multiple]
    - [passed, {recipe.metadata: {defaultStorageClassState: absent}, web.incluster-file-server.persistence.enabled: false}]
    - [passed, {recipe: {}, web.incluster-file-server.persistence.storageClassName: fast}]

CheckNVSentinelExternalRemediationCoherent:
  sound:
    web:
      global: {faultRemediation: {enabled: true}, kubernetesObjectMonitor: {enabled: true}}
      fault-remediation:
        maintenance:
          templates: {request: "apiVersion: a\nkind: 'ExternalRemediationRequest'\nspec: {}\n"}
          actions:
            hand-over:
              kind: ExternalRemediationRequest
              apiGroup: nvsentinel.dgxc.nvidia.com
              version: v1
              completeConditionType: ExternalRemediationComplete
              equivalenceGroup: external-remediation
              templateFileName: request
      kubernetes-object-monitor:
        policies:
          - &hand-over
            name: a
            enabled: true
            healthEvent: &event {isFatal: true, recommendedAction: CUSTOM, customRecommendedAction: hand-over}
  cases:
    - [passed, {web.fault-remediation: absent, web.kubernetes-object-monitor.policies: [{name: a}]}]
    - [refused guarded-path, dynamic: "web:kubernetes-object-monitor"]
    - [refused nothing would take, web.global.faultRemediation.enabled: false]
    - [refused scope to Cluster, web.fault-remediation.maintenance.actions.hand-over.scope: Namespaced]
    - [refused cannot hand a node over, web.fault-remediation.maintenance.actions.external-remediation.kind: RebootNode]
    - [refused a whole node, web.fault-remediation.maintenance.actions.hand-over.namespace: a]
    - [refused make no request, web.fault-remediation.maintenance.templates.request: "# kind: ExternalRemediationRequest"]
    - - refused give it a customRecommendedAction
      - web.kubernetes-object-monitor.policies: [{enabled: false, healthEvent: {recommendedAction: CUSTOM}}]
    - [refused cannot load the policy, web.kubernetes-object-monitor.policies: [*hand-over, {name: b, enabled: true}]]
    - [warned no policy of its object monitor, web.global.kubernetesObjectMonitor.enabled: false]
    - - warned has no action other
      - web.kubernetes-object-monitor.policies:
          [*hand-over, {enabled: true, healthEvent: {<<: *event, customRecommendedAction: other}}]
    - - passed
      - web.kubernetes-object-monitor.policies:
          [*hand-over, {enabled: true, healthEvent: {<<: *event, customRecommendedAction: RESTART_VM}}]
    - [warned never acts, web.kubernetes-object-monitor.processingStrategy: STORE_ONLY]
    - - warned never acts
      - web.kubernetes-object-monitor.policies: [{enabled: true, healthEvent: {<<: *event, isFatal: false}}]
    - - passed
      - web.kubernetes-object-monitor.policies:
          - {enabled: true, healthEvent: {<<: *event, isFatal: false, quarantineOverrides: {force: true}}}

CheckNVSentinelDrainScopeCoherent:
  sound:
    web:
      global: {nodeDrainer: {enabled: true}}
      node-drainer:
        deleteAfterTimeoutMinutes: 10
        evictionTimeoutInSeconds: "3600"
        drainGPUPods: false
        partialDrainEnabled: false
        podDrainPolicies: [{name: a, mode: Immediate, namespace: "team-[a-c]*", podSelector: "a.io/b in (c, d),!e,f!=g"}]
  cases:
    - [passed, web: {}]
    - [warned guarded-path, dynamic: "web:node-drainer.drainGPUPods"]
    - [passed, dynamic: "web:node-drainer.image"]
    - [refused 10 to 1440, web.node-drainer.deleteAfterTimeoutMinutes: 9]
    - [refused 10 to 1440, web.node-drainer.deleteAfterTimeoutMinutes: 10.5]
    - [refused 30 to 3600, web.node-drainer.evictionTimeoutInSeconds: "3601"]
    - [passed, web.node-drainer.evictionTimeoutInSeconds: 30]
    - [refused drainGPUPods, web.node-drainer.drainGPUPods: absent]
    - [refused make them agree, web.global.partialDrainEnabled: true]
    - [refused does not know, web.node-drainer.partialDrainEnabled: true]
    - [passed, {web.node-drainer.partialDrainEnabled: true, web.global.partialDrainEnabled: true}]
    - [refused make that a list, web.node-drainer.userNamespaces: a]
    - [refused one way, web.node-drainer.podDrainPolicies: []]
    - [refused one way, web.node-drainer.userNamespaces: [{name: "*", mode: Immediate}]]
    - [passed, {web.node-drainer.podDrainPolicies: [], web.node-drainer.customDrain.enabled: true}]
    - [refused a mode among, web.node-drainer.podDrainPolicies: [{name: a, mode: immediate}]]
    - [refused no glob, web.node-drainer.podDrainPolicies: [{name: a, mode: Immediate, namespace: "a["}]]
    - - refused unlisted namespaces
      - {web.node-drainer.podDrainPolicies: [], web.node-drainer.userNamespaces: [{name: a, mode: Immediate}]}
    - - refused stronger mode
      - web.node-drainer.podDrainPolicies: []
        web.node-drainer.userNamespaces: [{name: a, mode: AllowCompletion}, {name: "*", mode: DeleteAfterTimeout}]
    - - passed
      - web.node-drainer.podDrainPolicies: []
        web.node-drainer.userNamespaces: [{name: a, mode: Immediate}, {name: "*", mode: DeleteAfterTimeout}]
    - - refused two podDrainPolicies
      - web.node-drainer.podDrainPolicies: [{name: a, mode: Immediate}, {name: a, mode: Immediate}]
    - [refused own pods directly, web.node-drainer.podDrainPolicies: [{name: a, mode: Immediate, ownerKinds: [CronJob]}]]
    - [passed, web.node-drainer.podDrainPolicies: [{name: a, mode: Immediate, ownerKinds: [Job]}]]
    - [refused cannot pick pods, web.node-drainer.podDrainPolicies: [{name: a, mode: Immediate}]]
    - [refused cannot pick pods, web.node-drainer.podDrainPolicies: [{name: a, mode: Immediate, podSelector: a in b}]]

CheckNVSentinelNodeValidationCoherent:
  sound:
    web: {global: {lifecycleManager: {enabled: true}}}
    cert-manager: {}
    gpu-operator: {dcgm: {enabled: true}}
    namespaces: {gpu-operator: gpu-operator}
  cases:
    - [passed, {web: {}, dynamic: "web:lifecycle-manager"}]
    - [refused guarded-path, dynamic: "web:lifecycle-manager.image"]
    - [refused guarded-path, dynamic: "gpu-operator:dcgm.enabled"]
    - [refused renames a Deployment, web.lifecycle-manager.fullNameOverride: other]
    - [refused true or false, web.lifecycle-manager.controllers.validationRequest.enabled: "true"]
    - [passed, web.lifecycle-manager: {controllers: {validationRequest: {enabled: false}}, config: {tests: 1}}]
    - [refused .timeoutSeconds, web.lifecycle-manager.config.providers.k8s-job-provider.timeoutSeconds: 0]
    - [refused .failedCondition, web.lifecycle-manager.config.providers.k8s-job-provider.failedCondition.status: "No"]
    - [refused own.apiGroup, web.lifecycle-manager.config.providers.own.kind: Job]
    - [passed, web.lifecycle-manager.config.providers.k8s-job-provider.retries: 0]
    - [refused no test for nodes, web.lifecycle-manager.config.tests.dcgm-diag-test: null]
    - [refused cannot run the test own, web.lifecycle-manager.config.tests.own: {image: a, provider: other}]
    - [passed, web.lifecycle-manager.config.tests.own: {image: a, provider: k8s-job-provider}]
    - [refused list of texts, web.lifecycle-manager.config.tests.dcgm-diag-test.command: []]
    - [refused list of texts, web.lifecycle-manager.config.tests.dcgm-diag-test.command: null]
    - [refused null to turn it off, web.lifecycle-manager.config.newNodeValidation: true]
    - [passed, {web.lifecycle-manager.config.newNodeValidation: false, gpu-operator.enabled: false}]
    - [refused each once, web.lifecycle-manager.config.defaultTests: [dcgm-diag-test, dcgm-diag-test]]
    - [refused each once, web.lifecycle-manager.config.newNodeValidation.newNodeTests: [other]]
    - [refused nothing to test, web.lifecycle-manager.config: {defaultTests: [], newNodeValidation: {newNodeTests: []}}]
    - [passed, web.lifecycle-manager.config.defaultTests: []]
    - [refused already take work, web.lifecycle-manager.config.newNodeValidation.criteria: []]
    - - passed
      - web.lifecycle-manager.config.newNodeValidation.criteria:
          - {name: cordoned, expression: "has(node.spec.unschedulable)\n  && node.spec.unschedulable\n"}
    - [refused nothing serves, gpu-operator.dcgm.enabled: false]
    - [passed, {gpu-operator.dcgm.enabled: false, web.lifecycle-manager.config.tests.dcgm-diag-test.command: [own]}]
    - [warned needs cert-manager, cert-manager.enabled: false]
    - [passed, {cert-manager.enabled: false, web.lifecycle-manager.webhook.certProvider: openshift-service-ca}]
    - [warned in a dry run too, web.global.dryRun: true]

CheckNVSentinelPostRemediationValidationCoherent:
  sound:
    web:
      global: {lifecycleManager: {enabled: true}, faultQuarantine: {enabled: true}, nodeDrainer: {enabled: true}}
      fault-quarantine: {validation: {enabled: true}}
    gpu-operator: {dcgm: {enabled: true}}
    namespaces: {gpu-operator: gpu-operator}
  cases:
    - [passed, {web: {}, dynamic: "web:fault-quarantine.ruleSets"}]
    - [passed, web.global: {}]
    - [refused make it a map, web.fault-quarantine.validation: true]
    - [refused guarded-path, {web: {}, dynamic: "web:fault-quarantine"}]
    - [refused guarded-path, dynamic: "web:fault-quarantine.ruleSets"]
    - [refused guarded-path, dynamic: "gpu-operator:dcgm"]
    - [refused nothing runs, web.lifecycle-manager.controllers.validationRequest.enabled: false]
    - [refused that it has drained, web.global.nodeDrainer.enabled: false]
    - [refused never uncordon, web.lifecycle-manager.config.schedulingGate.cordon.remove: false]
    - [refused never uncordon, web.lifecycle-manager.config.schedulingGate: null]
    - [refused quarantined again, web.lifecycle-manager.config.readinessCriteria: []]
    - - passed
      - web.lifecycle-manager.config.readinessCriteria:
          - name: not-under-quarantine
            expression: '!(has(node.metadata.annotations) &&  "quarantineHealthEvent" in node.metadata.annotations)'
    - [refused one labelPrefix, web.fault-quarantine.labelPrefix: a/]
    - [passed, {web.fault-quarantine.labelPrefix: a/, web.lifecycle-manager.config.schedulingGate.cordon.labelPrefix: a/}]
    - [refused nvcre-cert-failed, web.global.nvcreCertificationMonitor.enabled: true]
    - [refused the taint a, web.fault-quarantine.ruleSets: [{taint: {key: a, effect: NoExecute}}]]
    - [passed, web.fault-quarantine.ruleSets: [{taint: {key: a, effect: PreferNoSchedule}}]]
    - - passed
      - web.fault-quarantine.ruleSets: [{taint: {key: a, effect: NoExecute}}]
        web.lifecycle-manager.config.schedulingGate.taints: [{key: a, effect: NoExecute, remove: true}]
    - [refused enable a rule set, web.fault-quarantine.validation.ruleSets: [{name: a, enabled: false}]]
    - [refused a name of its own, web.fault-quarantine.validation.ruleSets: [{name: a}, {name: a, enabled: false}]]
    - - refused cannot match
      - web.fault-quarantine.validation.ruleSets: [{name: a, match: {all: [{kind: Node, expression: b}]}}]
    - - refused list its `tests`
      - web.fault-quarantine.validation.ruleSets: [{name: a, match: &event-match {any: [{kind: HealthEvent, expression: b}]}}]
    - [refused the test b, web.fault-quarantine.validation.ruleSets: [{name: a, match: *event-match, tests: [b]}]]
    - - passed
      - web.fault-quarantine.validation.ruleSets: [{name: a, match: *event-match, tests: [b]}]
        web.lifecycle-manager.config.tests.b.image: c
        gpu-operator.enabled: false
    - [refused nothing serves, gpu-operator.enabled: false]

CheckNVSentinelMaintenanceRequestCoherent:
  sound:
    web:
      global: {lifecycleManager: {enabled: true}, faultQuarantine: {enabled: true}, nodeDrainer: {enabled: true}}
      lifecycle-manager: {controllers: {maintenanceRequest: {enabled: true}}}
  cases:
    - [passed, {web: {}, dynamic: "web:global"}]
    - [refused maintenanceRequest.enabled, web.lifecycle-manager.controllers.maintenanceRequest.enabled: 1]
    - [refused guarded-path, {web: {}, dynamic: "web:lifecycle-manager"}]
    - [refused guarded-path, dynamic: "web:global.dryRun"]
    - [refused enable global.nodeDrainer, web.global.nodeDrainer.enabled: false]
    - [refused has the global.dryRun, web.global.dryRun: "no"]
    - [refused only log it, web.global.dryRun: true]
    - [refused whose `enabled`, web.fault-quarantine.ruleSets: [{enabled: "true"}]]
    - - passed
      - web.fault-quarantine.ruleSets:
          - &cordoning
            cordon: {shouldCordon: true}
            match:
              all:
                - kind: HealthEvent
                  expression: |
                    event.agent == 'lifecycle-manager' && event.metadata != null &&
                    'maintenanceRequestName' in event.metadata
    - [refused cordon no node, web.fault-quarantine.ruleSets: [{<<: *cordoning, enabled: false}]]
    - [refused cordon no node, web.fault-quarantine.ruleSets: [{<<: *cordoning, match: {all: [{kind: HealthEvent}]}}]]

CheckNVSentinelCSPHealthMonitorCoherent:
  sound:
    web:
      global: {cspHealthMonitor: {enabled: true}}
      csp-health-monitor:
        cspName: aws
        processingStrategy: STORE_ONLY
        configToml:
          clusterName: nineteen-characters
          aws: {accountId: "012345678901", region: us-east-2}
          gcp: {targetProjectId: a, gcpServiceAccountName: monitor, logFilter: b}
  cases:
    - [passed, web: {}]
    - [warned guarded-path, dynamic: "web:csp-health-monitor.image"]
    - [refused would ask the cloud, web.csp-health-monitor.cspName: gcp]
    - [passed, {web.csp-health-monitor.cspName: gcp, recipe.criteria.service: gke}]
    - [refused STORE_ONLY, web.csp-health-monitor.processingStrategy: absent]
    - [refused from 10 to, web.csp-health-monitor.configToml.maintenanceEventPollIntervalSeconds: 9]
    - [passed, web.csp-health-monitor.configToml.maintenanceEventPollIntervalSeconds: 0]
    - [refused from 30 to, web.csp-health-monitor.configToml.aws.pollingIntervalSeconds: 0]
    - [passed, web.csp-health-monitor.configToml.gcp.apiPollingIntervalSeconds: 0]
    - [refused flag-missing, web.csp-health-monitor.configToml.aws.accountId: 123456789012]
    - - refused precedes the @
      - web.csp-health-monitor.cspName: gcp
        web.csp-health-monitor.configToml.gcp.gcpServiceAccountName: monitor@a
        recipe.criteria.service: gke
    - [refused 12 digits, web.csp-health-monitor.configToml.aws.accountId: "1"]
    - [refused cannot reach AWS Health, web.csp-health-monitor.configToml.aws.region: eu-west-1]
    - [refused no valid IAM role, web.csp-health-monitor.configToml.clusterName: twenty-characters-xx]
    - [refused no valid IAM role, web.csp-health-monitor.configToml.aws.iamRoleName: "arn:aws:iam::1:role/a"]
    - [passed, web.csp-health-monitor.configToml.aws.iamRoleName: team/a]

CheckNVSentinelMongoDBCoherent:
  sound:
    web:
      tls: {mode: requireTLS}
      sharding: {enabled: false}
      crVersion: 1.21.0
      initImage: {tag: v1.21.1}
      users:
        - &client
          name: CN=mongo-user-client,OU=DGXC,O=Nvidia,L=SantaClara,ST=California,C=US
          db: $external
          roles: [{name: readWrite, db: HealthEventsDatabase}, {name: nvsentinelTTLIndex, db: admin}]
      roles:
        - {role: nvsentinelTTLIndex, db: admin, privileges: [{resource: {db: HealthEventsDatabase}, actions: [collMod]}]}
    nvsentinel: {}
    psmdb-operator: {watchAllNamespaces: false, disableTelemetry: true, image: {tag: "1.21@sha256:ab"}}
  cases:
    - [warned guarded-path, dynamic: "web:users"]
    - [warned guarded-path, dynamic: "psmdb-operator:image"]
    - [passed, dynamic: "web:replsets"]
    - [refused without nvsentinel, nvsentinel.enabled: false]
    - [refused requireTLS, web.tls.mode: preferTLS]
    - [refused requireTLS, web.sharding: absent]
    - [refused role readWrite, web.users: [{<<: *client, db: admin}]]
    - [refused role nvsentinelTTLIndex of, web.users: [{<<: *client, roles: [{name: readWrite, db: HealthEventsDatabase}]}]]
    - [refused collMod, web.roles: []]
    - [refused keeps to itself, psmdb-operator.disableTelemetry: absent]
    - [refused at crVersion, web.crVersion: 1.20.9]
    - [refused one minor version, psmdb-operator.image.tag: latest]

CheckNVSentinelDatastorePrerequisites:
  sound:
    web: {}
    recipe: {metadata: {defaultStorageClassState: present, perconaOperatorState: aicr-owned}}
  cases:
    - [refused cannot judge, recipe.metadata.defaultStorageClassState: none]
    - [refused shows none, recipe.metadata: {defaultStorageClassState: absent}]
    - [warned just one, recipe.metadata.defaultStorageClassState: multiple]
    - - passed
      - {recipe.metadata.defaultStorageClassState: unknown, web.replsets.rs0.volumeSpec.pvc.storageClassName: fast}
    - [refused another Percona operator, recipe.metadata: {perconaOperatorState: operator-detected}]
    - [warned no snapshot rules out, recipe.metadata.perconaOperatorState: api-detected]
    - [warned no snapshot rules out, recipe: {}]

CheckNKTPExportersHaveBackend:
  sound:
    web: {}
  cases:
    - [refused gateway_metrics, web.otel-lgtm.enabled: false]
    - [refused gateway_metrics, dynamic: "web:otel-lgtm"]
    - - refused watchdog.sidecar
      - web: &exporters
          otel-lgtm: {enabled: false}
          gateway_metrics: &exporter {otelcol: {config: {exporters: {otlp_grpc: {endpoint: "a:1"}}}}}
          gateway_logs: *exporter
          gateway_traces: *exporter
          watchdog: *exporter
    - [passed, {web: *exporters, dynamic: "web:watchdog.sidecar"}]

CheckRDMANamespaceModeCoherent:
  sound:
    web: {rdmaCni: {enabled: true}}
    recipe: {metadata: {rdmaNamespaceMode: exclusive}}
  cases:
    - [warned rdmaCni.enabled to true, web.rdmaCni.enabled: false]
    - [warned rdmaCni.enabled to false, recipe.metadata.rdmaNamespaceMode: shared]
    - [passed, web: {}]

CheckRDMANamespaceModeEvidence:
  sound:
    web: {rdmaCni: {enabled: true}}
    recipe: {metadata: {rdmaNamespaceMode: shared}}
  cases:
    - [warned mode is exclusive, recipe: {}]
    - [passed, {web: {}, recipe: {}}]

CheckMariaDBOperatorOwnershipCoherence:
  sound:
    web: {}
    recipe:
      body: {configuration: {slurm: {accounting: {mode: aicr-provided}}}}
      metadata: {mariaDBOperatorState: absent}
  cases:
    - [refused may compete, recipe.metadata.mariaDBOperatorState: crs-detected]
    - [refused may compete, recipe.metadata.mariaDBOperatorState: unknown]
    - [warned no snapshot rules out, recipe.metadata: {}]
    - [passed, recipe: {metadata: {mariaDBOperatorState: crs-detected}}]
