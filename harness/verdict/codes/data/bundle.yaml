# The codes of queries and bundle flags. harness/verdict/codes/codes.h explains the fields.
flag-missing:
  kind: blocker
  severity: error
  summary: A component needs a bundle flag that was not given
  why: aicr refuses the bundle without it, or warns.
  fix: Give the flag, or add it to the scenario.
owned-path:
  kind: blocker
  severity: error
  summary: A flag sets a value that the recipe decides
  why: aicr refuses it.
  fix: Drop the flag.
guarded-path:
  kind: blocker
  severity: error
  summary: A guarded value is overridden or made dynamic
  why: A check at bundle time could no longer vouch for it.
  fix: Give the value when bundling, or drop the flag.
profile-locked:
  kind: blocker
  severity: error
  summary: A flag sets a value that the profile owns
  why: The profile's settings only work together.
  fix: Drop the flag, or resolve with another `--profile`.
profile-unmet:
  kind: blocker
  severity: error
  summary: The snapshot fails a constraint of the profile
  why: That profile does not fit the cluster.
  fix: Choose another with `--profile`.
not-covered:
  kind: blocker
  severity: error
  summary: No overlay serves a criterion of the query
  why: aicr refuses to answer without it.
  fix: Drop that flag, add the ones that the message names, or add an overlay.
os-required:
  kind: blocker
  severity: error
  summary: The query needs an OS
  why: Every recipe for it names one.
  fix: Add `--os`.
path-blocked:
  severity: warning
  summary: The bundler cannot write at a path
  why: A value on the way there is not a map, so the flag does not apply.
  fix: Correct the values, or the path in the registry.
setting-unused:
  severity: warning
  summary: A value is set for a component that takes none
  why: Direct manifests are applied as they are.
  fix: Edit the manifest instead.
storage-class-unset:
  severity: warning
  summary: A component claims a volume of the default class
  why: Its pod stays pending on a cluster that has none.
  fix: Give `--storage-class`.
host-assumption:
  severity: warning
  summary: A component assumes something of its nodes
  why: The bundler cannot see the nodes.
  fix: Check that they are as the message says.
bad-bundle:
  kind: input
  severity: error
  summary: A folder cannot be read as a bundle
  why: A file is missing, or was edited.
  fix: Write the bundle again.
empty-query:
  kind: input
  severity: error
  summary: The query has no criteria
  why: aicr does not answer it.
  fix: Give a criterion, or name a leaf overlay.
unknown-criterion:
  kind: input
  severity: error
  summary: A query has a value that the tree does not know
  why: aicr refuses it.
  fix: Take one of the values that the message lists.
unsupported-by-deployer:
  kind: blocker
  severity: error
  summary: The deployer cannot install this recipe, or take this flag
  why: >-
    aicr refuses it too, so there is no bundle for this deployer.
  fix: >-
    Choose another deployer, or expect the refusal in the scenario with `refused`.
