# The codes of concluding. harness/verdict/codes/codes.h explains the fields.
baseline-mended:
  kind: limit
  severity: note
  summary: An entry of the baseline has no finding any more
  why: >-
    While the entry stays, the same fault could come back without failing a check.
  fix: >-
    Remove the entry, or run `aicr-harness baseline update`.
bad-baseline:
  kind: input
  severity: error
  summary: The baseline file cannot be read
  why: >-
    Without it no check can tell an old finding from a new one.
  fix: >-
    Correct the line. After a merge conflict, keep the entries of both sides.
not-compared:
  kind: gap
  severity: error
  summary: It cannot be told whether a finding is new
  why: >-
    The tree to compare with could not be examined there, so to pass the finding would be as unfounded as to blame it.
  fix: >-
    Give that tree what it lacks, such as its chart. Or mend the finding, or waive it.
