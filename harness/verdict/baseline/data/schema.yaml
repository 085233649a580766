# The fields of the baseline file. harness/support/yaml/schema.h explains the notation.
Baseline:
  apiVersion: text
  kind: text
  findings: {"*": [entry]}
entry: {code!: text, component: text, subject: text, file: text, severity: text, cause: text, when: any}
