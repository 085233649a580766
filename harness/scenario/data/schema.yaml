# The fields of scenario files. harness/yaml/schema.h explains the notation.
GoldenScenario:
  apiVersion: text
  kind: text
  metadata!: {name!: text}
  spec!:
    deployers!: [text]
    flags: data
