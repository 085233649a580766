# The fields of a scenario for the goldens. harness/yaml/schema.h explains the notation.
GoldenScenario:
  apiVersion: text
  kind: text
  metadata!: {name!: text}
  spec!:
    deployers!: [text]
    flags: data
