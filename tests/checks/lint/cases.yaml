# For each rule, a fault and a near miss, laid over the small tree of tests/helpers/project.h.
#
# `@@` stands for `bad` or `good`. With `bad`, lint must give just one finding, of that code, whose message holds `says`
# and whose source line holds `at` (by default `bad` itself). With `good` it must give none. Codes
# under `also` are left aside. A waiver of the code under `formerly` must still cover it.
#   overlay   the spec of overlays/mine.yaml        ref       an item of its componentRefs, for the service aks
#   values    the values of the component gpu       manifest  the manifest of the component tuning
#   registry  entries added to the registry         policy    the spec of the policy file
#   mixin     the spec of mixins/extra.yaml         other     the spec of overlays/other.yaml
#   files     any file, by its path in the tree     rules     switches of aicr's rules

# Files
- {code: encoding, values: "name: a@@b", bad: "\0", good: é, says: NUL, at: ""}
- {code: yaml-syntax, values: "agent:\n@@mode: a", bad: "\t", good: "  ", says: tab, at: mode}
- {code: yaml-syntax, files: {checks/gpu/health-check.yaml: "kind: @@"}, bad: "\"Test", good: Test, says: never closed}
- code: yaml-syntax # A broken parent is not also missing.
  other: "criteria: {service: aks@@"
  overlay: "base: other\ncriteria: {service: aks, intent: training}"
  bad: "]"
  good: "}"
  says: not valid YAML
- {code: repeated-key, values: "mode: a\n@@: b", bad: mode, good: Mode, says: "'mode'"}
- {code: second-document, values: "a: 1\n---\n@@", bad: "b: 2", good: "# nothing", says: document}
- code: limit-exceeded
  values: |
    a: &a [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]
    b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a]
    c: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b]
    @@
  bad: "d: [&d [*c, *c, *c, *c, *c, *c, *c, *c, *c, *c], &e [*d, *d, *d, *d, *d, *d], [*e, *e, *e, *e, *e, *e]]"
  good: "d: *a"
  says: too large
- code: file-not-loaded
  files: &new-overlay
    "@@": "apiVersion: aicr.run/v1alpha2\nkind: RecipeMetadata\nmetadata: {name: new}\nspec: {criteria: {service: gke}}"
  bad: overlays/new.yml
  good: overlays/new.yaml
  says: end in .yaml
  at: apiVersion
- {code: file-not-loaded, files: *new-overlay, bad: overlays/new.YAML, good: overlays/new.yaml.orig, says: .yaml, at: api}
- {code: file-not-loaded, files: *new-overlay, bad: overlays/gke/new.yaml, good: overlays/g.yaml, says: move it, at: api}
- {code: file-not-loaded, files: *new-overlay, bad: overlay/new.yaml, good: examples/new.yaml, says: move it, at: api}
- {code: file-not-loaded, files: *new-overlay, bad: new.yaml, good: overlays/new.yaml, says: move it, at: api}
- code: wrong-kind
  files: {overlays/new.yaml: "apiVersion: aicr.run/v1alpha2\nkind: @@\nmetadata: {name: new}\nspec: {criteria: {os: cos}}"}
  bad: recipeMetadata
  good: RecipeMetadata
  says: skips this file
- code: wrong-kind
  files: {components/gpu/readiness.yaml: "apiVersion: chainsaw.kyverno.io/v1alpha1\nkind: @@"}
  bad: Job
  good: Test
  says: Chainsaw
- code: api-version
  files:
    overlays/a.yaml: "apiVersion: @@\nkind: RecipeMetadata\nmetadata: {name: a}\nspec: {criteria: {os: cos}}"
    overlays/b.yaml: "apiVersion: @@\nkind: RecipeMetadata\nmetadata: {name: b}\nspec: {criteria: {os: ol}}"
  bad: aicr.nvidia.com/v1alpha1
  good: aicr.run/v1alpha2
  says: 2 files
- code: unused-file
  files: {"components/gpu/@@.yaml": "apiVersion: chainsaw.kyverno.io/v1alpha1\nkind: Test"}
  bad: old
  good: readiness
  says: components/gpu/old.yaml
  at: ""
- {code: unused-file, mixin: "constraints: []", overlay: "criteria: {os: cos}\nmixins: [@@]", bad: "", good: extra, says: extra}

# Schema
- code: unknown-field # Read as a wildcard, it would also lower the floor of the other overlay.
  other: "criteria: {accelerator: a100}\nconstraints: [{name: K8s.server.version, value: '>= 1.35'}]"
  overlay: "criteria: {@@: h100, os: cos}\nconstraints: [{name: K8s.server.version, value: '>= 1.34'}]"
  bad: acclerator
  good: accelerator
  says: did you mean 'accelerator'?
- code: unknown-field
  registry: "- name: extra\n  @@: {defaultNamespace: extra}"
  ref: "{name: extra, manifestFiles: [components/extra/manifests/a.yaml]}"
  files: &extra-manifest {components/extra/manifests/a.yaml: "{apiVersion: v1, kind: Secret, metadata: {name: a}}"}
  bad: manifest
  good: helm
  says: did you mean 'helm'?
- code: unknown-field
  ref: "{name: gpu, @@: components/gpu/aks.yaml}"
  files: {components/gpu/aks.yaml: "a: 1"}
  bad: valuesfile
  good: valuesFile
  says: valuesFile
- {code: unknown-field, overlay: "criteria: {os: cos}\nvalidation: {@@: {checks: [health]}}", bad: deploy, good: deployment, says: mean 'deployment'}
- {code: wrong-type, ref: "{name: gpu, dependencyRefs: @@}", bad: certs, good: "[certs]", says: a list}
- {code: wrong-type, values: "@@", bad: "- a", good: "", says: a map}
- code: missing-field
  files: {overlays/new.yaml: "apiVersion: aicr.run/v1alpha2\nkind: RecipeMetadata\nmetadata: @@\nspec: {criteria: {os: cos}}"}
  bad: "{}"
  good: "{name: new}"
  says: metadata.name
- {code: missing-field, manifest: "{apiVersion: v1, kind: Pod, metadata: {@@: a}}", bad: nmae, good: generateName, says: metadata.name}
- {code: unknown-value, overlay: "criteria: {os: cos}\nvalidation: {deployment: {timeout: @@}}", bad: 10min, good: 1h30m, says: duration}
- code: unknown-value
  registry: "- {name: extra, helm: {defaultRepository: '@@example.com/charts', defaultVersion: 1.0.0}}"
  bad: "oci:/"
  good: "oci://"
  says: not an address
- code: unknown-value
  registry: "- {name: extra, validations: [{function: CheckWorkloadSelectorMissing, conditions: {intent: [@@]}}]}"
  bad: trainig
  good: training
  says: did you mean 'training'?
- {code: ignored-field, registry: "- {name: extra, nodeScheduling: {@@: {taintStrPaths: [a]}}}", bad: system, good: accelerated, says: nothing}
- {code: repeated-name, overlay: "criteria: {os: cos}\ncomponentRefs:\n- name: gpu\n- name: @@", bad: gpu, good: certs, says: line 8}
- {code: repeated-name, registry: "- {name: extra, valueOverrideKeys: [@@]}", bad: cm, good: ex, says: "'certs'"}
- code: repeated-name
  files: {overlays/z.yaml: "apiVersion: aicr.run/v1alpha2\nkind: RecipeMetadata\nmetadata: {name: @@}\nspec: {criteria: {os: cos}}"}
  bad: eks-training
  good: eks-trained
  says: the first is lost
- {code: reserved-name, registry: "- name: @@", bad: deployer, good: deployers, says: reserved}
- code: bad-name
  registry: "- {name: @@, helm: {defaultNamespace: extra}}"
  ref: "{name: @@, manifestFiles: [components/extra/manifests/a.yaml]}"
  files: *extra-manifest
  bad: gpu-readiness
  good: readiness
  says: cannot name a release
- {code: bad-name, ref: "{name: gpu, namespace: @@}", bad: gpu_system, good: gpu-system, says: refuses the namespace}

# References
- code: missing-file
  ref: "{name: gpu, valuesFile: components/gpu/@@.yaml}"
  files: {components/gpu/aks.yaml: "a: 1"}
  bad: ask
  good: aks
  says: did you mean 'components/gpu/aks.yaml'?
- {code: missing-file, registry: "- {name: extra, healthCheck: {assertFile: checks/@@/health-check.yaml}}", bad: extra, good: gpu, says: no file}
- {code: path-outside-tree, ref: "{name: gpu, valuesFile: @@components/gpu/values.yaml}", bad: ../, good: "", says: out of the tree}
- {code: missing-parent, overlay: "base: @@\ncriteria: {service: eks, os: cos}", bad: ekss, good: eks, says: "did you mean 'eks'?"}
- {code: missing-parent, overlay: "base: @@\ncriteria: {os: cos}", bad: nothing-alike, good: base, says: metadata.name}
- {code: parent-loop, overlay: "base: other\ncriteria: {os: cos}", other: "base: @@", bad: mine, good: base, says: mine -> other -> mine, at: other}
- {code: missing-mixin, mixin: "constraints: []", overlay: "criteria: {os: cos}\nmixins: [@@]", bad: extre, good: extra, says: "'extra'?"}
- code: mixin-conflict
  mixin: "componentRefs: [{name: gpu, @@}]"
  overlay: "criteria: {os: cos}\nmixins: [extra]"
  bad: "overrides: {a: 1}"
  good: "namespace: other"
  says: already declares
- {code: unknown-component, ref: "{name: @@, type: Helm}", bad: cetrs, good: certs, says: "did you mean 'certs'?"}
- {code: unknown-component, ref: "{name: @@}", bad: gpuop, good: gpu, says: alias}
- code: unregistered-component
  ref: "{name: @@, type: Helm, namespace: a, manifestFiles: [components/extra/manifests/a.yaml]}"
  files: *extra-manifest
  bad: extra
  good: tuning
  says: not in the registry
- {code: unknown-dependency, ref: "{name: gpu, dependencyRefs: [@@]}", bad: cert, good: certs, says: "did you mean 'certs'?"}
- {code: dependency-cycle, ref: "{name: @@}", bad: "certs, dependencyRefs: [gpu]", good: "gpu, dependencyRefs: [certs]", says: certs -> gpu -> certs}
- {code: incoherent-component, ref: "{name: gpu, @@: a}", bad: tag, good: namespace, says: Kustomize}
- code: no-namespace
  registry: "- {name: extra, helm: {defaultNamespace: @@}}"
  ref: "{name: extra, manifestFiles: [components/extra/manifests/a.yaml]}"
  files: *extra-manifest
  bad: "''"
  good: extra
  says: no namespace
  at: "name: extra"
- code: foreign-namespace
  ref: "{name: gpu, preManifestFiles: [components/gpu/manifests/space.yaml]}"
  files: {components/gpu/manifests/space.yaml: "apiVersion: v1\nkind: Namespace\nmetadata: {name: @@}"}
  bad: other
  good: gpu
  says: installs into 'gpu'
- code: empty-bundle
  overlay: "criteria: {service: aks}\ncomponentRefs: [{name: gpu, overrides: {enabled: false}}, {name: certs, overrides: {enabled: @@}}]"
  bad: "false"
  good: "true"
  says: no component
  at: "spec:"
- code: unknown-validation
  registry: "- {name: extra, validations: [{function: @@}]}"
  bad: CheckFabricLayout
  good: CheckWorkloadSelectorMissing
  says: not checked

# Selecting and merging
- {code: misspelt-criterion, overlay: "criteria: {intent: @@}", bad: trainig, good: training, says: "did you mean 'training'?"}
- {code: misspelt-criterion, overlay: "criteria: {service: @@}", bad: openshift, good: ocp, says: write 'ocp'}
- {code: misspelt-criterion, overlay: "criteria: {accelerator: @@}", bad: H100, good: any, says: write 'h100'}
- {code: misspelt-criterion, overlay: "criteria: {service: aks, os: @@}", bad: "", good: any, says: left empty}
- {code: misspelt-criterion, overlay: "criteria: {os: '@@'}", bad: "*", good: any, says: write one value}
- {code: misspelt-criterion, overlay: "base: eks\ncriteria: {service: @@, os: cos}", bad: aws, good: eks, says: mean 'eks'}
- {code: new-criterion, overlay: "criteria: {accelerator: @@}", bad: b400, good: gb300, says: not one of the known}
- {code: criteria-mismatch, overlay: "base: eks\ncriteria: {os: cos@@}", bad: ", service: gke", good: ", service: eks", says: which is for eks}
- {code: criteria-mismatch, overlay: "base: eks\ncriteria: {@@}", bad: "os: ol", good: "os: ol, service: eks", says: service any}
- {code: overlay-never-applies, other: "constraints: []", overlay: "base: @@\ncriteria: {os: cos}", bad: base, good: other, says: no query, at: "name: other"}
- code: ambiguous-overlays
  overlay: "criteria: {os: cos}\ncomponentRefs: [{name: gpu, overrides: {agent: {mode: a}}}]"
  other: "criteria: {platform: nim}\ncomponentRefs: [{name: gpu, overrides: {agent: {@@}}}]"
  bad: "mode: b"
  good: "mode: a, size: b"
  says: gpu.overrides.agent.mode is b
- code: ambiguous-overlays # Not also a lowered floor.
  overlay: "criteria: {os: cos}\nconstraints: [{name: K8s.server.version, value: '>= 1.35'}]"
  other: "criteria: {os: @@}\nconstraints: [{name: K8s.server.version, value: '>= 1.34'}]"
  bad: cos
  good: ol
  says: "'other' and 'mine'"
  at: "1.34"
- code: values-file-replaced
  other: "componentRefs: [{name: gpu, valuesFile: components/gpu/parent.yaml}]"
  overlay: "base: other\ncriteria: {os: cos}\ncomponentRefs: [{name: gpu, valuesFile: components/gpu/child.yaml}]"
  files: {components/gpu/parent.yaml: "rdma: {enabled: true}", components/gpu/child.yaml: "@@: {enabled: false}"}
  bad: gds
  good: rdma
  says: loses rdma.enabled
  at: child.yaml
- code: values-not-read
  files: {components/tuning/values.yaml: "@@"}
  bad: "profile: slow"
  good: "# Nothing to set."
  says: "add 'valuesFile: components/tuning/values.yaml'"
  at: "name: tuning"
- {code: value-misplaced, ref: "{name: gpu, overrides: {@@: a}}", bad: agent.mode, good: example.com/mode, says: not a path}
- {code: value-misplaced, ref: "{name: gpu, overrides: {agent: {@@: a}}}", bad: loglevel, good: logLevels, says: write 'logLevel'}
- {code: value-misplaced, ref: "{name: gpu, overrides: {agent: @@}}", bad: "false", good: "{enabled: false}", says: replaces all}
- {code: value-misplaced, ref: "name: gpu\n    overrides:\n      agent:@@", bad: "", good: " null", says: deletes all, at: "agent:"}
- {code: value-misplaced, ref: "{name: gpu, overrides: {gpu: {@@: {}}}}", bad: agent, good: count, says: up a level}

# Pins
- {code: pin-shadows-registry, ref: "{name: gpu@@}", bad: ", version: v1.9.0", good: "", says: "v1.9.0 here, which hides the registry's v2.0.0"}
- code: pin-shadows-registry
  registry: "- {name: extra, kustomize: {defaultSource: 'https://example.com/a', defaultPath: a, defaultTag: v2}}"
  ref: "{name: extra, namespace: a@@}"
  bad: ", tag: v1"
  good: ""
  says: registry's v2
- {code: pin-repeats-registry, ref: "{name: gpu, @@}", bad: "version: v2.0.0", good: "type: Helm", says: delete this line}
- code: source-differs
  ref: "{name: certs, source: '@@'}"
  bad: oci://example.com/charts
  good: https://charts.example.com/
  says: oci://example.com/charts here, but https://charts.example.com
- {code: source-differs, ref: "{name: certs, chart: @@}", bad: certs-v2, good: certs, says: the chart of 'certs'}
- {code: malformed-version, manifest: "{{- $v := 1 }}\napiVersion: a/v1\nkind: A\nmetadata: {name: a}\nspec:\n  version: @@", bad: 2.0.1", good: '"2.0.1"', says: stray quote}
- {code: malformed-version, registry: "- {name: extra, helm: {defaultVersion: '@@'}}", bad: ^1.2, good: v0.1.0-rc.1+b2, says: not one exact version}
- {code: number-retyped, values: "toolkit:\n  version: @@", bad: "1.30", good: '"1.30"', says: ships as 1.3;, severity: error}
- {code: number-retyped, ref: "{name: gpu, overrides: {@@}}", bad: "cuda: 12.10", good: "ratio: 0.50, version: 1.3", says: ships as 12.1;}
- {code: number-retyped, values: "@@: 0644", bad: account, good: defaultMode, says: ships as 420}
- code: number-retyped
  severity: error
  manifest: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {enabled: 'false', version: @@}"
  bad: "2.0"
  good: "'2.0'"
  says: ships as 2;
- code: manifest-retyped
  manifest: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {tracing: @@}"
  bad: "off"
  good: "'off'"
  says: takes only text there
- code: manifest-retyped
  severity: warning
  manifest: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\nimmutable: @@"
  bad: "yes"
  good: "true"
  says: or write true
- code: image-unpinned
  manifest: &pod "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n    - image: @@"
  bad: alpine
  good: docker.io/alpine:3.20
  says: has no tag
- {code: image-unpinned, manifest: *pod, bad: "example.com:5000/a", good: "example.com:5000/a@sha256:abc", says: has no tag}
- {code: image-unpinned, values: "image:\n  repository: example.com/a\n  @@", bad: "tag: latest", good: "pullPolicy: Always", says: moving tag}
- code: image-without-digest
  manifest: *pod
  policy: "images: {requireDigest: ['docker.io/*'], exceptDigest: ['*/busybox']}"
  bad: docker.io/alpine:3.20
  good: docker.io/busybox:1.38
  says: the policy requires
- code: driver-pin-unexplained
  values: "driver:\n  # @@\n  version: 580.1.2"
  bad: The recommended driver for this chart.
  good: Older drivers hang on these nodes. Remove when the chart's default passes it.
  says: when the pin can go
  at: 580.1.2

# Constraints and validation
- code: bad-constraint
  overlay: &floor "criteria: {os: cos}\nconstraints: [{name: K8s.server.version, value: '@@'}]"
  bad: => 1.33
  good: ">=1.33"
  says: did you mean '>='?
- {code: bad-constraint, overlay: *floor, bad: "1.34", good: "== 1.34.2", says: "did you mean '>= 1.34'?"}
- {code: bad-constraint, overlay: *floor, bad: ">= 1.34.0-0 < 1.36", good: ">= 1.34.0-0", says: is a range}
- {code: bad-constraint, overlay: *floor, bad: ">= 1.x", good: "> v1.33", says: does not compare}
- {code: bad-constraint, overlay: "criteria: {os: cos}\nconstraints: [{name: @@, value: cos}]", bad: OS.release.Id, good: OS.release.NAME, says: OS.release.ID}
- code: bad-constraint
  overlay: "criteria: {os: cos}\nvalidation: {performance: {checks: [nccl-all-reduce-bw], constraints: [{name: nccl-all-reduce-bw, value: '@@'}]}}"
  bad: "<= 100"
  good: ">= 100 GB/s"
  says: "'>= NUMBER'"
- {code: floor-lowered, overlay: *floor, bad: ">= 1.30", good: ">= 1.33.1", says: "to '>= 1.30' from the '>= 1.33' of 'base'"}
- code: constraint-unmet
  registry: "- {name: gpu-operator, helm: {defaultRepository: 'oci://example.com', defaultVersion: v25.3.1, defaultNamespace: a}}"
  overlay: |
    criteria: {os: cos}
    componentRefs: [{name: gpu-operator}]
    validation:
      deployment: {checks: [gpu-operator-version], constraints: [{name: Deployment.gpu-operator.version, value: "@@"}]}
  bad: ">= v25.10.0"
  good: ">= v25.3"
  says: installs v25.3.1
- {code: floor-lowered, overlay: *floor, bad: "<= 1.35", good: "== 1.35.1", says: "to '<= 1.35'"}
- code: floor-lowered # By a more specific overlay that is no child.
  other: "criteria: {accelerator: h100}\nconstraints: [{name: K8s.server.version, value: '>= 1.35'}]"
  overlay: "criteria: {os: cos, platform: nim}\nconstraints: [{name: K8s.server.version, value: '@@'}]"
  bad: ">= 1.34"
  good: ">= 1.35"
  says: of 'other'
- {code: floor-under-policy, policy: "kubernetesFloor: @@", bad: "1.40", good: "1.33", says: floor of 1.40, at: ">= 1.33"}
- {code: unknown-check, overlay: "criteria: {os: cos}\nvalidation: {deployment: {checks: [@@]}}", bad: helth, good: health, says: "'health'?"}
- {code: unknown-check, overlay: "criteria: {os: cos}\nvalidation: {@@: {checks: [health]}}", bad: conformance, good: deployment, says: is a deployment check}
- code: validation-absent
  overlay: "criteria: {service: aks, accelerator: h100}"
  other: "criteria: {accelerator: @@}\nvalidation: {deployment: {checks: [health]}}"
  bad: a100
  good: h100
  says: no deployment checks
  at: "name: mine"
- code: validation-inert
  overlay: |
    criteria: {service: aks, accelerator: a100}
    validation:
      deployment: {checks: [health]}
      performance:
        checks: [nccl-all-reduce-bw]
        constraints: [{name: nccl-all-reduce-bw, value: ">= 100"}@@]
  bad: ""
  good: ", {name: nccl-benchmark-profile, value: H100/aks}"
  says: never enforced on a100/aks
  severity: warning # Only a checkout can say that aicr has no such pair.
  at: ">= 100"
- code: validation-inert
  overlay: "criteria: {os: cos}\nvalidation: {performance: {@@constraints: [{name: nccl-all-reduce-bw, value: '>= 1'}]}}"
  bad: ""
  good: "checks: [nccl-all-reduce-bw], "
  says: gates nothing
- code: validation-inert
  overlay: "criteria: {os: cos}\nvalidation: {performance: {checks: [nccl-all-reduce-bw], constraints: [@@]}}"
  bad: ""
  good: "{name: nccl-all-reduce-bw, value: '>= 1'}"
  says: is skipped
- code: validation-inert
  overlay: "criteria: {os: cos}\nvalidation: {performance: {checks: [nccl-all-reduce-bw], constraints: [{name: @@, value: '>= 1'}]}}"
  bad: nccl-allreduce-bw
  good: nccl-all-reduce-bw
  says: did you mean 'nccl-all-reduce-bw'?

# Values and manifests
- {code: switch-not-boolean, ref: "{name: gpu, overrides: {enabled: @@}}", bad: '"false"', good: "false", says: only the boolean false}
- {code: switch-not-boolean, ref: "{name: gpu, overrides: {@@: false}}", bad: Enabled, good: debug, says: "did you mean 'enabled'?"}
- {code: switch-not-boolean, values: "agent: {@@: no}", bad: enabled, good: country, says: counts as true}
- {code: switch-not-boolean, values: "@@: {enabled: 'false'}", bad: agent, good: podLabels, says: counts as true}
- code: bad-source-range
  registry: &gateway "- {name: agentgateway, helm: {defaultRepository: 'oci://example.com', defaultVersion: 1.0.0, defaultNamespace: a}}"
  ref: &ranges "{name: agentgateway, overrides: {allowedSourceRanges: [@@]}}"
  bad: 10.0.0.1/8
  good: 10.0.0.0/8
  says: a list of ranges
- {code: open-source-range, registry: *gateway, ref: *ranges, bad: 0.0.0.0/0, good: 10.0.0.0/8, says: 0.0.0.0/0}
- code: template-syntax
  manifest: &printing "{{- $v := index .Values \"tuning\" }}\napiVersion: v1\nkind: Secret\nmetadata:\n  name: {{ @@ }}"
  bad: $v.profile | qoute
  good: $v.profile | quote
  says: did you mean 'quote'
- {code: template-failed, manifest: *printing, bad: .Release.Name, good: .Release.Namespace, says: Name}
- {code: value-missing, manifest: *printing, bad: $v.profil, good: $v.profil | default "a", says: <no value>}
- code: placement-ignored
  formerly: placement-path-unread
  registry: "- {name: extra, helm: {defaultNamespace: a}, nodeScheduling: {accelerated: {nodeSelectorPaths: [@@]}}}"
  ref: &extra "{name: extra, overrides: {pod: {}}, manifestFiles: [components/extra/manifests/a.yaml]}"
  files: &selecting
    components/extra/manifests/a.yaml: |
      {{- $v := index .Values "extra" }}
      {{- /* nodeSelector is only a comment here. */}}
      apiVersion: v1
      kind: Pod
      metadata: {name: a}
      spec:
        nodeSelector: {{ toYaml $v.gpuSelector | nindent 4 }}
        more: {{ toYaml $v.pod | nindent 4 }}
  bad: nodeSelector
  good: gpuSelector
  says: they read 'gpuSelector'
- code: placement-ignored
  formerly: placement-path-unread
  registry: "- {name: extra, helm: {defaultNamespace: a}, nodeScheduling: {system: {tolerationPaths: [@@.tolerations]}}}"
  ref: *extra
  files: *selecting
  bad: job
  good: pod
  says: job.tolerations
- code: lasting-hook
  formerly: lasting-object-is-hook
  manifest: "apiVersion: a/v1\nkind: @@\nmetadata:\n  name: a\n  annotations:\n    helm.sh/hook: post-install\n    helm.sh/hook-delete-policy: hook-succeeded"
  bad: Runtime
  good: Job
  says: the Runtime 'a'
  at: hook-succeeded
- code: lasting-hook # With no policy, Helm deletes it before it runs the hook again.
  formerly: lasting-object-is-hook
  manifest: "apiVersion: a/v1\nkind: Runtime\nmetadata:\n  name: a\n  annotations:\n    helm.sh/hook: @@"
  bad: post-install,post-upgrade
  good: pre-delete
  severity: warning
  says: each upgrade deletes it
- code: lasting-hook
  formerly: lasting-object-is-hook
  manifest: "apiVersion: a/v1\nkind: @@\nmetadata:\n  name: a\n  annotations:\n    helm.sh/hook: post-upgrade\n    helm.sh/hook-delete-policy: hook-failed"
  bad: Runtime
  good: Pod
  severity: warning
  says: while it still exists
  at: post-upgrade

# Order
- code: prerequisite-unordered # The owner is known by its chart.
  formerly: missing-dependency
  registry: &crds "- {name: crds, helm: {defaultRepository: 'oci://example.com', defaultChart: prometheus-operator-crds, defaultVersion: 1.0.0, defaultNamespace: a}}"
  overlay: |
    criteria: {service: aks}
    componentRefs:
      - {name: crds}
      - {name: certs, dependencyRefs: [@@]}
      - {name: gpu, overrides: {metrics: {serviceMonitor: {enabled: true}}}}
  bad: ""
  good: crds
  says: does not wait for 'crds'
  at: serviceMonitor
- code: prerequisite-unordered # An edge through a disabled component orders nothing.
  formerly: missing-dependency
  registry: *crds
  overlay: |
    criteria: {service: aks}
    componentRefs:
      - {name: crds}
      - {name: certs, dependencyRefs: [crds], overrides: {enabled: @@}}
      - {name: gpu, overrides: {podMonitor: {enabled: true}}}
  bad: "false"
  good: "true"
  says: PodMonitor
  at: podMonitor
- code: prerequisite-unordered # The owner is known by the CRD among its manifests.
  formerly: missing-dependency
  manifest: "apiVersion: example.com/v1\nkind: @@\nmetadata: {name: a}"
  overlay: "criteria: {service: eks}\ncomponentRefs: [{name: certs, manifestFiles: [components/certs/manifests/crd.yaml]}]"
  files:
    components/certs/manifests/crd.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: tuners.example.com}
      spec: {group: example.com, names: {kind: Tuner}}
  bad: Tuner
  good: Other
  says: does not wait for 'certs'
- code: prerequisite-unordered
  formerly: missing-dependency
  manifest: "apiVersion: @@/v1\nkind: Tuner\nmetadata: {name: a}"
  policy: "crdOwners: {example.com: [gpu]}"
  bad: example.com
  good: example.org
  says: does not wait for 'gpu'
  at: Tuner
- code: prerequisite-missing
  formerly: missing-dependency
  registry: "- {name: cert-manager}"
  manifest: "apiVersion: @@/v1\nkind: Issuer\nmetadata: {name: a}"
  bad: cert-manager.io
  good: example.com
  says: nothing in the recipe installs
  at: Issuer
- code: prerequisite-unordered
  manifest: |
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a}, spec: {group: example.com, names: {kind: Tuner}}}
    ---
    {apiVersion: example.com/v1, kind: @@, metadata: {name: a}}
  bad: Tuner
  good: Other
  says: together with its CRD
- {code: subchart-edge-missing, values: "@@: {enabled: false}", bad: tuning, good: certs, says: add 'tuning'}
- code: runtime-edge-missing
  registry: |
    - {name: gpu-operator, helm: {defaultRepository: 'oci://example.com', defaultVersion: 1.0.0, defaultNamespace: a}}
    - {name: kai-scheduler, helm: {defaultRepository: 'oci://example.com', defaultVersion: 1.0.0, defaultNamespace: b}}
  overlay: "criteria: {os: cos}\ncomponentRefs:\n- {name: gpu-operator}\n- {name: kai-scheduler, dependencyRefs: [@@]}"
  bad: certs
  good: gpu-operator
  says: does not wait for 'gpu-operator'
- code: runtime-edge-missing # Only tuning that interrupts the node must come first.
  registry: |
    - {name: gpu-operator, helm: {defaultRepository: 'oci://example.com', defaultVersion: 1.0.0, defaultNamespace: a}}
    - {name: nodewright-customizations, helm: {defaultNamespace: b}}
  overlay: |
    criteria: {os: cos}
    componentRefs:
      - {name: gpu-operator}
      - {name: nodewright-customizations, manifestFiles: [components/extra/manifests/a.yaml]}
  files: {components/extra/manifests/a.yaml: "{apiVersion: a/v1, kind: A, metadata: {name: a}, spec: {@@: {}}}"}
  bad: interrupt
  good: env
  says: does not wait for 'nodewright-customizations'
  at: "name: gpu-operator"
- code: prerequisite-unordered
  severity: warning
  formerly: prerequisite-too-late
  ref: "{name: gpu, overrides: {config: {name: params}}, @@: [components/gpu/manifests/params.yaml]}"
  files: {components/gpu/manifests/params.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {name: params}}"}
  bad: manifestFiles
  good: preManifestFiles
  says: (config.name names it)

# Policy
- {code: bad-policy, policy: "severities: {@@: note}", bad: floor-lowerd, good: pin-drift, says: "did you mean 'floor-lowered'?"}
- code: stale-waiver
  ref: "{name: gpu@@}"
  policy: "waivers: [{code: pin-shadows-registry, component: gpu, reason: It hangs., removeWhen: It is fixed.}]"
  bad: ""
  good: ", version: v1.0.0"
  says: covers no finding
  at: "code: pin-shadows-registry"
- {code: bad-policy, policy: "severities: {@@: note}", bad: like-no-other, good: nccl-sockets, says: lists them}
- {code: bad-policy, policy: "severities: {@@: note}", bad: yaml-syntax, good: unused-file, says: cannot be excused, severity: warning}

# OpenShift
- code: namespace-implicit
  manifest: "apiVersion: operators.coreos.com/v1\nkind: OperatorGroup\nmetadata: {name: all@@}"
  bad: ""
  good: ", namespace: tuning"
  says: the OperatorGroup 'all' of 'tuning'
  at: "kind: OperatorGroup"
- code: namespace-implicit
  registry: "- {name: static, direct: {sourceFile: recipes/components/static/direct/a.yaml}}"
  ref: "{name: static, namespace: static}"
  files: {components/static/direct/a.yaml: "apiVersion: v1\nkind: @@\nmetadata: {name: a}\n---\n{apiVersion: v1, kind: Secret, metadata: {name: b, namespace: static}}"}
  bad: ConfigMap
  good: PersistentVolume
  says: set metadata.namespace
- code: operator-group
  manifest: |
    {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: one, namespace: @@}}
    ---
    {apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: nfd, namespace: tuning}}
  bad: elsewhere
  good: tuning
  says: makes no OperatorGroup
  at: Subscription
- code: operator-group
  manifest: |
    {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: one, namespace: tuning}}
    ---
    {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: two, namespace: @@}}
    ---
    {apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: nfd, namespace: tuning}}
  bad: tuning
  good: elsewhere
  says: "'one' and 'two'"
  at: "name: two"
- code: operator-group # This namespace has one from the start.
  manifest: |
    {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: one, namespace: @@}}
    ---
    {apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: nfd, namespace: openshift-operators}}
  bad: openshift-operators
  good: tuning
  says: "'global-operators' and 'one'"
- code: prerequisite-unordered
  formerly: resource-before-operator
  manifest: |
    {apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: a, namespace: openshift-operators}, spec: {name: nfd}}
    ---
    {apiVersion: @@, metadata: {name: a, namespace: tuning}}
  bad: "nfd.openshift.io/v1, kind: NodeFeatureDiscovery"
  good: "v1, kind: ConfigMap"
  says: together with its operator's Subscription
- code: prerequisite-missing
  formerly: resource-before-operator
  registry: "- {name: net, direct: {sourceFile: components/net/direct/a.yaml}}"
  overlay: "criteria: {service: @@}\ncomponentRefs: [{name: net, namespace: net}]"
  files: {components/net/direct/a.yaml: "{apiVersion: mellanox.com/v1alpha1, kind: NicClusterPolicy, metadata: {name: a}}"}
  bad: ocp
  good: aks
  says: nothing in the recipe subscribes
  at: NicClusterPolicy
- code: prerequisite-unordered # An operator that no table knows is found by the name of its component.
  formerly: resource-before-operator
  registry: |
    - {name: own-olm, direct: {sourceFile: components/own/direct/olm.yaml, olm: true}}
    - {name: own, direct: {sourceFile: components/own/direct/a.yaml}}
  overlay: "criteria: {service: ocp}\ncomponentRefs: [{name: own-olm, namespace: a}, {name: own, namespace: a, dependencyRefs: [@@]}]"
  files:
    components/own/direct/olm.yaml: "{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: a, namespace: openshift-operators}, spec: {name: own}}"
    components/own/direct/a.yaml: "{apiVersion: example.com/v1, kind: Own, metadata: {name: a, namespace: a}}"
  bad: certs
  good: own-olm
  says: does not wait for 'own-olm'
  at: "kind: Own"
- code: prerequisite-unordered # A Subscription brings its operator's CRDs.
  formerly: missing-dependency
  registry: |
    - {name: first, direct: {sourceFile: components/own/direct/olm.yaml, olm: true}}
    - {name: second, direct: {sourceFile: components/own/direct/a.yaml}}
  overlay: "criteria: {service: ocp}\ncomponentRefs: [{name: first, namespace: a}, {name: second, namespace: a, dependencyRefs: [@@]}]"
  files:
    components/own/direct/olm.yaml: "{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: a, namespace: openshift-operators}, spec: {name: gpu-operator-certified}}"
    components/own/direct/a.yaml: "{apiVersion: nvidia.com/v1, kind: ClusterPolicy, metadata: {name: a}}"
  bad: certs
  good: first
  says: does not wait for 'first'
  at: ClusterPolicy
- code: check-needs-unmet
  formerly: check-cannot-pass
  overlay: "criteria: {service: ocp}\nvalidation: {conformance: {checks: [@@]}}"
  files: {validators/catalog.yaml: "validators: [{name: pod-autoscaling, phase: conformance, image: example.com/checks:latest}]"}
  bad: pod-autoscaling
  good: ""
  says: nothing in the recipe serves the custom metrics API
  at: pod-autoscaling
- code: check-needs-unmet
  formerly: check-cannot-pass
  registry: "- {name: olm, direct: {sourceFile: components/olm/direct/a.yaml, olm: true}}"
  overlay: "criteria: {service: ocp}\ncomponentRefs: [{name: olm, namespace: a}]\nvalidation: {conformance: {checks: [gpu-operator-health]}}"
  files:
    validators/catalog.yaml: "validators: [{name: gpu-operator-health, phase: conformance, image: example.com/checks:latest}]"
    components/olm/direct/a.yaml: |
      {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: a, namespace: @@}}
      ---
      {apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: a, namespace: @@}, spec: {name: gpu-operator-certified}}
  bad: nvidia-gpu-operator
  good: gpu-operator
  says: looks only in the namespace 'gpu-operator'
  at: gpu-operator-health

# Newer trees
- code: bad-profile
  files:
    overlays/a.yaml: |
      apiVersion: aicr.run/v1alpha3
      kind: RecipeMetadata
      metadata: {name: a}
      spec:
        criteria: {service: aks}
        profile: {name: stack, default: @@, values: {own: {}, host: {}}}
  bad: owm
  good: own
  says: did you mean 'own'
- code: bad-constraint # Where the rules join expressions, a range is sound but each term is still judged.
  overlay: "criteria: {service: gke}\nconstraints: [{name: K8s.server.version, value: '>= 1.34 < 1.35 || @@'}]"
  files: {overlays/a.yaml: "{apiVersion: aicr.run/v1alpha3, kind: RecipeMetadata, metadata: {name: a}, spec: {criteria: {service: aks}, profile: {name: p, default: a, values: {a: {}}}}}"}
  bad: ">= next"
  good: ">= 1.35.1-gke.20"
  says: does not compare with a version
- {code: not-implemented, registry: "- {name: extra, @@: a}", bad: rolloutPolicy, good: displayName, says: AICR_BIN}
- {code: bad-registry-entry, registry: "- {name: extra, class: @@}", bad: middle, good: ops, says: middle}
- code: core-depends-on-ops
  registry: "- {name: extra, class: @@, manifestFiles: [components/extra/manifests/a.yaml], helm: {defaultNamespace: a}}"
  overlay: "criteria: {service: aks}\ncomponentRefs: [{name: extra}, {name: gpu, dependencyRefs: [extra]}]"
  files: {<<: *extra-manifest, components/extra/crds.yaml: "crds: []"}
  bad: ops
  good: core
  says: "'gpu' depends on 'extra'"
  at: dependencyRefs
- code: node-criteria
  rules: {no-node-criteria: true}
  overlay: "criteria: {service: aks, nodes: @@}"
  bad: "8"
  good: "0"
  says: selects no overlay
- code: bad-upgrade-record
  files:
    components/gpu/upgrades.yaml: |
      apiVersion: aicr.run/v1beta1
      kind: ComponentUpgrades
      component: gpu
      transitions:
        - {from: "@@", to: 2.0.0, verdict: safe, summary: Nothing changes., verifiedBy: the release notes}
  bad: "^1.0.0"
  good: "<2.0.0"
  says: is not a range
