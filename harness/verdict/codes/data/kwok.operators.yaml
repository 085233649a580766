model-invalid:
  kind: input
  severity: error
  summary: An operator model cannot be used
  why: >-
    A model in `operators/` says what an operator makes of its custom resources. This one has an expression that does
    not parse, names a variable that does not exist, or has rules that never settle.
  fix: >-
    Correct the line. docs/reference.md describes the format.
