# The fields of a scenario for a simulated cluster. harness/yaml/schema.h explains the notation.
KwokScenario:
  apiVersion: text
  kind: text
  metadata!: {name!: text}
  spec!:
    recipe: text
    flags: data
    nodes: {system: integer, gpu: integer}
    workloads: [data]
    faults: [{loseNodeOf!: text}]
    expect:
      unschedulable: [text]
