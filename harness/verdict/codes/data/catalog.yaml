# The codes of `catalog`. harness/verdict/codes/codes.h explains the fields.
catalog-stale:
  kind: failure
  severity: error
  summary: The page of components is missing or out of date
  why: Its readers would be told of versions that the tree no longer deploys.
  fix: Run `aicr-harness catalog --write` and commit the page. One that is written by hand needs its markers first.
not-generated:
  kind: input
  severity: error
  summary: The file to write is not a generated catalog, and has no marked region
  why: Its text would be lost.
  fix: Mark a region with BEGIN and END comments, or name another file.
bad-region:
  kind: input
  severity: error
  summary: The markers of the catalog's region do not make one pair
  why: Nothing then tells where the hand-written text begins again.
  fix: Leave one BEGIN comment and, below it, one END comment.
