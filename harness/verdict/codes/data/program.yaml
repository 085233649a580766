# The codes of usage and of the machine. harness/verdict/codes/codes.h explains the fields.
usage:
  kind: input
  severity: error
  summary: The flags or operands do not fit together
  why: The command cannot tell what is wanted.
  fix: See the command's `--help`.
bad-flag:
  kind: input
  severity: error
  summary: A flag has an unusable value
  why: The command does not guess.
  fix: Correct it as the message says.
not-found:
  kind: input
  severity: error
  summary: What was asked about is not in the recipe
  why: There is nothing to show.
  fix: Check the name, and the query.
no-tree:
  kind: input
  severity: error
  summary: There is no recipe tree
  why: A tree is a folder with registry.yaml and overlays.
  fix: Name one with `--recipes`.
no-revision:
  kind: input
  severity: error
  summary: A git revision cannot be found
  why: There is nothing to compare with.
  fix: Name a branch, a tag, a commit or a folder. In CI, fetch it first.
unknown-recipe:
  kind: input
  severity: error
  summary: There is no named recipe of this name
  why: A named recipe is an overlay that has criteria.
  fix: Take a name from `aicr-harness matrix`.
unknown-scenario:
  kind: input
  severity: error
  summary: There is no scenario of this name
  why: Scenarios come from scenarios/, or are built in.
  fix: Correct the name, or `--scenarios`.
bad-scenario:
  kind: input
  severity: error
  summary: A scenario has a mistake
  why: It would test something else than it says.
  fix: Correct the field that the message names.
format-version:
  kind: input
  severity: error
  summary: A file is of another format version
  why: Reading it could lose what a later release wrote.
  fix: Upgrade aicr-harness.
json-syntax:
  kind: input
  severity: error
  summary: A text is not valid JSON
  why: It cannot be read.
  fix: Check its quotes and commas.
cannot-edit:
  kind: input
  severity: error
  summary: A value cannot be edited in place
  why: Edits keep the rest of a file byte for byte, and here that cannot be assured. Nothing was written.
  fix: Change it by hand, or write it as a plain value.
not-examined:
  narrowsPass: true
  kind: gap
  severity: error
  summary: Something that was to be checked went unexamined
  why: What was not looked at cannot pass.
  fix: Mend the cause that the message names.
tool-missing:
  kind: gap
  severity: error
  summary: A program that is needed is not installed
  why: The check cannot run without it.
  fix: Run `aicr-harness doctor`, which says how to get it.
tool-failed:
  kind: gap
  severity: error
  summary: A program failed for a reason outside the tree
  why: The check could not finish.
  fix: See its words in the message, and run `aicr-harness doctor`.
git-failed:
  kind: gap
  severity: error
  summary: git cannot read the repository
  why: Revisions come from there.
  fix: See git's words in the message, or compare with a folder.
write-failed:
  kind: gap
  severity: error
  summary: A file or standard output cannot be written
  why: The result would be lost.
  fix: Check the permissions and the free space.
no-cache-folder:
  kind: gap
  severity: error
  summary: There is no folder for the cache
  why: Tools and charts are kept there.
  fix: Set HOME or AICR_HARNESS_CACHE.
interrupted:
  kind: gap
  severity: error
  summary: The run was interrupted
  why: What it had started has been stopped.
  fix: Run it again.
internal:
  kind: gap
  severity: error
  summary: The harness met an error that it does not expect
  why: It is a bug, or the machine ran out of something.
  fix: Report it, with the command and the message.
rule-invalid:
  kind: input
  severity: error
  summary: A rule of the project cannot be used
  why: >-
    Its file or an expression has a mistake, its example does not trip it, or it runs for too long.
  fix: >-
    Correct the line. docs/reference.md describes the format.
