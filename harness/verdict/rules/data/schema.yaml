# The fields of a file in rules/. harness/support/yaml/schema.h explains the notation, and
# docs/reference.md the fields.
Rules:
  apiVersion: text
  kind: text
  rules!: [rule]
rule:
  name!: text
  each: text
  when!: text
  at: [text]
  says!: text
  advice!: text
  severity: text
  example: {criteria: data, values: data, pins: data, constraints: data, checks: [text], objects: [data]}
