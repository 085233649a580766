# The fields of an operator model. `any` stands where a `${}` may give the whole value.
model:
  apiVersion!: text
  kind!: text
  name!: text
  checked: {"*": {run: [text], read: [text]}}
  operator: selector
  passive: {"*": [text]}
  platformKinds: {"*": [kindDefinition]}
  advice: {"*": text}
  rules: [rule]
  live: {runs: [selector], without: [text], patience: integer, hasSlowTimer: flag, work: [work]}
work: {each: text, let: data, when: text, what!: text, needs: [text], objects!: any, done!: any, at: any}
selector: {group: text, kind!: text, names: [text]}
kindDefinition: {apiVersion!: text, kind!: text, plural!: text, scope: text, shortNames: [text]}
rule:
  for: selector
  each: text
  let: data
  when: text
  complain: [complaint]
  make: [made]
  nodes: [nodeChange]
  status: data
complaint: {each: text, let: data, when!: text, what!: text, advice!: text, at: text, stops: flag}
made:
  each: text
  let: data
  when: text
  workload: {kind!: text, name!: text, namespace: text, labels: any, replicas: any, claims: any, pod!: any}
  object: any
  definition: any
  belongs: text
  selectorPath: text
  tolerationsPath: text
  probe: flag
  realName: text
  nodes: [nodeChange]
nodeChange:
  each: text
  let: data
  when: text
  needs: any
  gives: any
  labels: any
  defaultLabels: any
  allocatable: any
# operators/agreements.yaml.
agreements:
  apiVersion!: text
  kind!: text
  agreements: [{model!: text, rules!: text, chart!: text, version!: text, image!: text, digest!: text, resources: [text]}]
