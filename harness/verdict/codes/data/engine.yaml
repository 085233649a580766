# The codes of the user's aicr. harness/verdict/codes/codes.h explains the fields.
parity:
  kind: failure
  severity: error
  summary: Your aicr and the harness give different answers
  why: The harness's own rules then do not describe what ships.
  fix: Use `--engine aicr`, and report the difference.
engine-failed:
  kind: gap
  severity: error
  summary: Your aicr did not run, or its output cannot be read
  why: It is the authority on what the tree gives.
  fix: Check that AICR_BIN or `--aicr` names a working aicr.
unknown-rule:
  kind: gap
  severity: error
  summary: The harness has no rule for something that may change a bundle
  why: Its own answer could be wrong, so it gives none.
  fix: Name your aicr in AICR_BIN.
engine-refused:
  refusal: true
  severity: error
  summary: Your aicr refuses a recipe
  why: >-
    The program that `AICR_BIN` names has the last word, also where the harness's own rules find nothing wrong.
  fix: >-
    Mend what its message says, or use an aicr that is built from this tree. If the refusal is meant, record or waive
    it; the recipe is then not qualified.
