# The fields of a scenario for `gpu run`. harness/support/yaml/schema.h explains the notation, and
# simulators/nvkind/data/defaults.yaml gives the defaults.
GpuScenario:
  apiVersion: text
  kind: text
  metadata!: {name!: text}
  spec!:
    criteria!: {service: text, accelerator: text, intent: text, os: text, platform: text}
    prefer: {intent: text, os: text, platform: text}
    flags: data
    recipeFlags: {"*": text}
    recipes: [recipeClause]
    fillRequired: flag
    ifOffered: [text]
    expect: {model: text, gpus: integer, driver: text, previousDriver: text, cuda: text, defaultRuntime: text}
    host: {diskGB: number, memoryGB: number}
    images: {node: text, cuda: text, nccl: text}
    configTemplate: text
    nccl: {constraint: text, required: flag, tolerancePercent: number, maxDropPercent: number, maxSize: text}
    validate: {maySkip: [text], flags: data, images: {agent!: text, registry: text, tag: text}}
    deadlines: {"*": text}
recipeClause:
  when!: {service: text, accelerator: text, intent: text, os: text, platform: text, overlay: text, component: text,
          validation: text, registryField: text, unset: text}
  flags: data
  recipeFlags: {"*": text}
