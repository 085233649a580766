# The codes of `lint`, and those of loading, resolving and bundling. harness/verdict/codes/codes.h explains the fields.

# Files
encoding:
  kind: blocker
  severity: error
  summary: A file is not UTF-8 text
  why: >-
    UTF-16, NUL bytes and other encodings are read differently by aicr, Helm and git, or not at all. A byte order mark
    and CRLF line ends are fine.
  fix: >-
    Save the file as UTF-8.
yaml-syntax:
  kind: blocker
  severity: error
  summary: A file is not valid YAML
  why: >-
    A broken overlay stops aicr from loading the tree. A broken values file is worse: `aicr bundle` only warns, and
    ships the component with no values at all.
  fix: >-
    Check the indentation, quotes and brackets at the line and just above it. Indent with spaces.
repeated-key:
  severity: error
  summary: A map has one key twice
  why: >-
    aicr refuses the file, and other YAML readers keep one of the two values without a word.
  fix: >-
    Join the two entries, or delete one.
second-document:
  severity: error
  summary: A data file holds a second YAML document
  why: >-
    aicr reads only the first document of an overlay, a mixin, the registry or a values file. A stray `---` or a line
    indented too little drops everything after it.
  fix: >-
    Move the second document to a file of its own, or remove the separator.
limit-exceeded:
  kind: blocker
  severity: error
  summary: Input is past a size limit
  why: >-
    Files over 10 MiB, very deep nesting and aliases that expand without end are refused rather than left to exhaust
    the machine.
  fix: >-
    Split or flatten the file as the message says.
unreadable-file:
  kind: blocker
  severity: error
  summary: A path is not a readable file
  why: >-
    A dangling link or a file without read permission cannot be examined, and aicr cannot be built with it.
  fix: >-
    Replace it with a regular, readable file.
file-not-loaded:
  kind: blocker
  severity: error
  summary: aicr skips an overlay or mixin for its path
  why: >-
    aicr loads `overlays/*.yaml` and `mixins/*.yaml` and nothing else. A `.yml` file, a subfolder or a misspelt folder
    is passed over in silence, and its queries get a more general recipe.
  fix: >-
    Rename or move the file.
wrong-kind:
  severity: error
  summary: A file has the wrong kind for its place
  why: >-
    aicr skips an overlay whose `kind` is not exactly `RecipeMetadata`, letter case included. It refuses a mixin, a
    validator catalog or a readiness gate of the wrong kind.
  fix: >-
    Write the kind that the message gives, or move the file.
api-version:
  severity: warning
  summary: A file has another apiVersion
  why: >-
    aicr does not check the `apiVersion` of tree files yet, but later releases do. The registry's version selects the
    rules for the whole tree, which may merge a file of another generation differently from the release that it was
    written for.
  fix: >-
    Write the `apiVersion` that the message names.
unused-file:
  severity: note
  summary: Nothing uses a mixin, values file, manifest or health check
  why: >-
    An unused file goes stale, and edits to it ship nothing. `readiness.yaml` and `crds.yaml` are found by their
    names and always count as used.
  fix: >-
    Name the file where it was meant to be used, or delete it.

# Schema
unknown-field:
  severity: error
  summary: Nothing reads a key
  why: >-
    aicr ignores unknown keys in overlays and the registry. A misspelt `acclerator:` makes the overlay match every
    accelerator. The other rules read the key as the one that was probably meant. A key that may be a newer aicr's is
    `not-implemented` instead.
  fix: >-
    Correct its spelling or its indentation, or delete it.
wrong-type:
  kind: blocker
  severity: error
  summary: A field holds the wrong type
  why: >-
    A map where a list belongs, or the like, stops aicr from loading the file.
  fix: >-
    Write the type that the message names.
missing-field:
  severity: error
  summary: A required field is missing
  why: >-
    Overlays, mixins, components and constraints are identified by their names, and Kubernetes objects by
    `apiVersion`, `kind` and `metadata.name`. Without them, entries replace each other or the install fails.
  fix: >-
    Add the field.
unknown-value:
  severity: error
  summary: A field has a value that aicr does not know
  why: >-
    Phases, severities, conditions, timeouts and repository addresses have fixed forms. Another value is ignored, or
    fails only once a cluster is involved.
  fix: >-
    Use the value or the form that the message suggests.
ignored-field:
  severity: warning
  summary: aicr accepts a field and does nothing with it
  why: >-
    The base's `mixins`, `base` and `criteria`, the registry's `taintPaths`, the system group's `taintStrPaths`, and
    `helm` beside a Kustomize source all look like settings and have no effect.
  fix: >-
    Move the setting to where it is read, or delete it.
repeated-name:
  severity: error
  summary: Two things have one name
  why: >-
    Of two overlays, registry entries or constraints with one name, aicr keeps the later in silence. An alias that two
    components share sends one `--set` to both, and two manifests with one base name cannot share a chart.
  fix: >-
    Rename one, or join the two.
reserved-name:
  kind: blocker
  severity: error
  summary: A component is called `deployer`
  why: >-
    `--set deployer:...` addresses the deployer, so aicr refuses a registry with that name or alias.
  fix: >-
    Choose another name.
bad-name:
  severity: error
  summary: A name cannot be a release or a namespace
  why: >-
    A component's name becomes a folder and a Helm release, beside the generated `-pre`, `-post` and `-readiness`
    releases. A namespace must be a DNS label, which only the cluster checks.
  fix: >-
    Use lower-case letters, digits and `-`, and avoid those three endings.

# References
missing-file:
  kind: blocker
  severity: error
  summary: A named file is not in the tree
  why: >-
    With a missing values file `aicr bundle` warns, exits 0 and ships the component without its values or overrides.
    Files outside aicr's own patterns, such as `values.yml`, count as missing.
  fix: >-
    Correct the path, which starts at the tree's root, or add the file.
path-outside-tree:
  kind: blocker
  severity: error
  summary: A path or link leads out of the tree
  why: >-
    aicr contains only the tree, so it cannot follow the path.
  fix: >-
    Copy the file into the tree and name it from the tree's root.
missing-parent:
  kind: blocker
  severity: error
  summary: An overlay's base does not exist
  why: >-
    aicr loads the tree all the same and fails only the queries that reach this overlay.
  fix: >-
    Name the parent by its `metadata.name`, not by its file.
parent-loop:
  kind: blocker
  severity: error
  summary: Overlays inherit from each other
  why: >-
    No order of overlays follows from a loop, so every query that reaches it fails.
  fix: >-
    Change one `base`.
missing-mixin:
  kind: blocker
  severity: error
  summary: A named mixin does not exist
  why: >-
    aicr loads the tree all the same and fails only the queries that reach this overlay.
  fix: >-
    Correct the name, or add the mixin under `mixins/`.
mixin-conflict:
  kind: blocker
  severity: error
  summary: A mixin sets what an overlay sets
  why: >-
    Mixins merge last and may only add. aicr refuses a recipe in which one repeats a constraint, or sets more than a
    namespace and manifests on a component that is already there. Later releases also allow `dependencyRefs`, and
    overrides of the registry's `mixinSafeOverridePaths` that nothing else sets.
  fix: >-
    Keep the setting in one place.
unknown-component:
  severity: error
  summary: A component is not in the registry
  why: >-
    A misspelt name makes a new, empty component, and the settings meant for the real one never reach it.
  fix: >-
    Use the registry's `name`, not an alias, or add an entry.
unregistered-component:
  severity: warning
  summary: A component is defined outside the registry
  why: >-
    A ref with its own source installs without a registry entry, but gets no node selectors, tolerations or health
    check. If the name is a slip, the chart is installed twice.
  fix: >-
    Correct the name, or add a registry entry and move the source there.
unknown-dependency:
  kind: blocker
  severity: error
  summary: A dependency is not in the recipe
  why: >-
    aicr refuses every query whose recipe has this edge but not the component at its end.
  fix: >-
    Correct the name, add the component, or move the edge to an overlay that has it.
dependency-cycle:
  kind: blocker
  severity: error
  summary: Components depend on each other
  why: >-
    No deployment order follows from a cycle. Disabled components count too.
  fix: >-
    Remove one of the `dependencyRefs`.
incoherent-component:
  kind: blocker
  severity: error
  summary: A component's fields contradict each other
  why: >-
    A Helm component needs a source and a version, or manifests, and takes no `tag`, `path` or `patches`. aicr refuses
    a recipe with such a component.
  fix: >-
    Add or remove the field that the message names.
no-namespace:
  kind: blocker
  severity: error
  summary: A component has no namespace
  why: >-
    Its release would land in whichever namespace the person installing has selected.
  fix: >-
    Give the registry entry a `helm.defaultNamespace`.
foreign-namespace:
  kind: blocker
  severity: error
  summary: A pre-manifest makes another namespace than its component uses
  why: >-
    The namespace's labels would not apply to the component's pods, so aicr refuses the bundle.
  fix: >-
    Make the Namespace's name and the component's `namespace` agree.
empty-bundle:
  kind: blocker
  severity: error
  summary: A recipe has no enabled component
  why: >-
    aicr resolves the query and then refuses to bundle it.
  fix: >-
    Enable or add at least one component.
unknown-validation:
  narrowsPass: true
  severity: warning
  summary: A validation function is not checked
  why: >-
    The harness lacks the function, so it makes bundles that aicr may refuse. A name that the checkout does not register,
    or a clear misspelling, is an error: every bundle that has the component fails.
  fix: >-
    Name your aicr in `AICR_BIN`, which then runs the function, or correct the name.
validation-failed:
  refusal: true
  severity: error
  summary: A component's validation refuses a recipe, whatever the flags
  why: >-
    aicr runs the registry's `validations` on the final values, and writes no bundle if one of severity error fails.
  fix: >-
    Change the values that the message names. If the refusal is meant, record or waive it; the recipe is then not
    qualified.
bad-registry-entry:
  kind: blocker
  severity: error
  summary: A registry entry breaks one of aicr's rules
  why: >-
    aicr refuses to load a registry with an unknown `class`, a malformed digest, or fields that exclude each other.
  fix: >-
    Correct the field that the message names.
core-depends-on-ops:
  severity: error
  summary: A core component depends on an ops one
  why: >-
    `aicr bundle --split` ships the core components apart from the ops ones, so they must install alone. A component
    without a `class` is core. In a mixin that no overlay names, it is a warning.
  fix: >-
    Remove the edge, or give both components one class.

# Selecting and merging
misspelt-criterion:
  severity: error
  summary: A criteria value is a slip for a known one
  why: >-
    aicr takes any value in an overlay for a new legal one, and compares it as written. With `trainig`, `EKS`, `*` or
    the alias `openshift`, the overlay never applies to the queries that it was written for. An empty one matches all.
  fix: >-
    Write the value in lower case, as aicr spells it.
new-criterion:
  severity: warning
  summary: A criteria value is not one of aicr's own
  why: >-
    New services and accelerators arrive this way, but so do slips, and `--criteria-strict` refuses a value that only
    a `--data` layer knows. In a checkout whose source lacks the value it is an error.
  fix: >-
    Correct it, or waive it until aicr knows the value.
criteria-mismatch:
  severity: warning
  summary: An overlay serves another service or accelerator than its parent
  why: >-
    Criteria are not inherited, but everything else is. A child that omits or changes its parent's service or
    accelerator ships the parent's settings to clusters that they were not written for.
  fix: >-
    Repeat the parent's criterion, or choose another `base`.
overlay-never-applies:
  severity: warning
  summary: An overlay has neither criteria nor children
  why: >-
    An overlay without `criteria` matches no query. It can only be a parent.
  fix: >-
    Add `spec.criteria`, name it as another overlay's `base`, or delete it.
ambiguous-overlays:
  severity: error
  summary: Only their names decide between two overlays
  why: >-
    Overlays that set the same number of criteria apply in the order of their names. Where two disagree on a setting,
    renaming one changes what ships.
  fix: >-
    Make one the other's `base`, narrow its criteria, or settle the setting in a more specific overlay.
values-file-replaced:
  severity: warning
  summary: A valuesFile drops the settings of an earlier one
  why: >-
    Only the last `valuesFile` counts, on top of the component's `values.yaml`. Settings in a file that a parent names
    are lost, though everything else is inherited.
  fix: >-
    Repeat the settings in the later file, or move them to the parent's `overrides`, which do merge.
values-not-read:
  severity: warning
  summary: A component's values.yaml is not read
  why: >-
    `valuesFile` has no default. Without it the component ships with the chart's own values, although a `values.yaml`
    stands in its folder.
  fix: >-
    Add `valuesFile: components/NAME/values.yaml` to the ref.
value-misplaced:
  severity: warning
  summary: A key in values does not merge as it seems to
  why: >-
    `driver.version: 1` is one key with a dot in it, and `Driver` is not `driver`. `driver: false` replaces the whole
    map, and `driver:` with nothing under it deletes it. Values under the component's own name are a level too deep.
  fix: >-
    Nest the keys as the component's `values.yaml` does. Write `null` where a deletion is meant.
query-loses-criterion:
  severity: note
  summary: Queries lose the service, accelerator or platform that they ask for
  why: >-
    aicr answers a query with whichever overlays match, even if none is for what was asked. `--platform kubeflow`
    without an OS can give a recipe with no Kubeflow, and exit 0. There is one finding for each value and cause: the
    first of service, accelerator, intent, OS, platform and nodes that rules out all of its overlays.
  fix: >-
    Add an overlay that sets fewer criteria, or accept the gap. `aicr-harness explain` with the example query shows
    its near misses.

# Pins
pin-shadows-registry:
  severity: error
  summary: An overlay's version hides the registry's
  why: >-
    A version in an overlay or mixin wins over `defaultVersion`, so a bump in the registry does not reach these
    recipes, and no test notices.
  fix: >-
    If the component is held back on purpose, add a hold with the reason and what ends it. Else delete the line, and
    any exemption that AICR's own tests have for it.
pin-repeats-registry:
  severity: warning
  summary: An overlay repeats the registry's version
  why: >-
    The copy is harmless today, and hides the next bump in the registry.
  fix: >-
    Delete the line. `aicr-harness pins dedupe` deletes them all and proves that no recipe changes.
source-differs:
  severity: error
  summary: An overlay's source or chart differs from the registry's
  why: >-
    One of the two is out of date, and the tree cannot tell which. If it is the registry's, the next overlay that
    relies on it fails to install.
  fix: >-
    Put the right one in the registry, and delete the overlay's line.
malformed-version:
  severity: error
  summary: A version has stray characters, or is not exact
  why: >-
    YAML reads `2.0.1"` as a string that ends in a quote, and the image pull fails on the cluster. A chart version
    such as `latest` or `^1.2` installs something else each time.
  fix: >-
    Write one exact version.
number-retyped:
  severity: warning
  summary: Unquoted text ships as another number
  why: >-
    YAML reads `25.10` as the number 25.1, `010` as 8 and `2024-01-02` as a time, and aicr writes back what it read.
    Under a key that names a version or a tag it is an error, since another release would ship.
  fix: >-
    Quote the value.
image-unpinned:
  severity: error
  summary: An image has no tag, or the tag latest
  why: >-
    What runs then depends on the day on which a node pulls it. In a chart's values a bare name is only a warning,
    since the chart may add a tag. The validator catalog is exempt: aicr replaces `latest` there with its own release.
  fix: >-
    Name a release, or a digest.
image-without-digest:
  severity: error
  summary: An image has no digest, and the policy requires one
  why: >-
    A tag can be moved to other content. The rule runs only for repositories that match the policy's
    `images.requireDigest`.
  fix: >-
    Add `@sha256:...` after the tag, or list the repository under `images.exceptDigest`.
driver-pin-unexplained:
  severity: warning
  summary: A driver pin does not say why, or until when
  why: >-
    A pinned `driver.version` outlives its reason, and becomes a downgrade once the chart's default passes it. The
    comment on that line, above it or above `driver:` must give a reason and a trigger, with a word such as remove,
    revisit, until or once.
  fix: >-
    Write `# Reason: ... Remove when: ...` above the pin, or delete it.

# Constraints and validation
bad-constraint:
  severity: error
  summary: A constraint is not read as it is written
  why: >-
    aicr evaluates constraints only against a cluster. `=> 1.33` is then compared as a string, `1.33` never equals
    `v1.33.2`, a range loses a bound, and an NCCL threshold of `<= 100` means at least 90.
  fix: >-
    Write one of `>=`, `<=`, `>`, `<`, `==` and `!=` and one value, for a reading that a snapshot has.
constraint-unmet:
  severity: error
  summary: A recipe installs a version that its own validation refuses
  why: >-
    `Deployment.NAME.version` is checked on the cluster against the release that the same recipe installed. If the chart
    version does not satisfy it, a correct install fails validation.
  fix: >-
    Bump the component, or correct the constraint.
floor-lowered:
  severity: error
  summary: An overlay lowers a floor that it inherits
  why: >-
    A later constraint replaces an earlier one of its name even if it is weaker, so the recipe accepts clusters that
    the parent rules out. The finding stands where the floor drops, and names the descendants that are also too low.
  fix: >-
    Raise it, or lower the floor where it is set. Do not delete it: with a snapshot aicr reads only a leaf's own
    constraints, and would then apply the overlay to an older cluster.
floor-under-policy:
  severity: warning
  summary: A recipe's Kubernetes floor is under the project's
  why: >-
    The recipe accepts versions that the project no longer supports. The rule runs only if the policy sets
    `kubernetesFloor`.
  fix: >-
    Raise the constraint, or delete it if an ancestor's is high enough.
unknown-check:
  severity: error
  summary: A check is not in the validator catalog for its phase
  why: >-
    A phase runs the catalog's entries that it names. Any other name is passed over, and the phase passes without it.
  fix: >-
    Correct the name, move it to its phase, or add the validator.
validation-absent:
  onlyNamed: true
  severity: warning
  summary: A recipe for real hardware has no deployment checks
  why: >-
    Validating a recipe with a service and an accelerator but no deployment phase passes whatever state the cluster is
    in.
  fix: >-
    List checks under `validation.deployment`, best in the accelerator's own overlay.
validation-inert:
  onlyNamed: true
  severity: error
  summary: A gate is never enforced
  why: >-
    aicr skips a check that has no threshold, ignores a threshold whose check is not listed, and skips NCCL on an
    accelerator and service that it has no benchmark for. A skip counts as a pass. A constraint that resembles none of
    aicr's, or a pair that the harness's table lacks, is only a warning unless a checkout's source lacks it too.
  fix: >-
    List the check and its constraint together. For NCCL, set `nccl-benchmark-profile` to a supported pair, or delete
    the floor.

# Values and manifests
switch-not-boolean:
  severity: error
  summary: A switch that looks off is on
  why: >-
    Only the boolean `false` in `overrides.enabled` disables a component. `"false"`, `no` and `off` are strings to
    aicr, and a template takes any string for true.
  fix: >-
    Write `enabled: false`, without quotes.
bad-source-range:
  kind: blocker
  severity: error
  summary: A list of source ranges is not a list of CIDR ranges
  why: >-
    aicr refuses the bundle rather than open a gateway to the wrong networks.
  fix: >-
    Write ranges such as `10.0.0.0/8`, with the host bits zero.
open-source-range:
  severity: warning
  summary: A gateway is open to every address
  why: >-
    A `/0` range puts the endpoint on the whole internet.
  fix: >-
    List the networks that need it.
template-syntax:
  kind: blocker
  severity: error
  summary: A manifest is not a valid template
  why: >-
    aicr's templates are Go's with eight added functions, far fewer than Helm's. Resolving never reads them, so the
    fault shows only in a bundle.
  fix: >-
    Correct the action at that line.
template-failed:
  kind: blocker
  severity: error
  summary: A manifest does not render with a recipe's values
  why: >-
    aicr gives a manifest `.Values`, `.Release.Namespace`, `.Release.Service`, `.Chart.Name` and `.Chart.Version`. Any
    other field, or a field of a null or a scalar, fails the bundle.
  fix: >-
    Guard the field with `if` or `with`, or set the value in the recipes that the finding reaches.
value-missing:
  severity: error
  summary: A manifest prints a value that is not set
  why: >-
    A missing value is printed as the text `<no value>`, which is valid YAML and ships.
  fix: >-
    Set the value in the recipes that the finding reaches, or give a `default`.

# Order
subchart-edge-missing:
  severity: warning
  summary: A component does not wait for the sibling that replaces its subchart
  why: >-
    Values switch a subchart off because another component supplies it. Helm no longer installs the two together, and
    nothing else orders them.
  fix: >-
    Add that component to `dependencyRefs`.
runtime-edge-missing:
  severity: warning
  summary: A component does not wait for one that it needs to run
  why: >-
    Some orders show in no CRD: GPU workloads need the driver, and the driver needs nodes that have finished
    rebooting. The known ones are in `harness/checks/lint/data/facts.yaml`.
  fix: >-
    Add the edge that the message names.

# Policy
bad-policy:
  kind: input
  severity: error
  summary: The policy file has a mistake
  why: >-
    A waiver or severity with a misspelt code would never apply, and a waiver that names only a code would hide every
    future finding of it.
  fix: >-
    Correct the field that the message names.
stale-waiver:
  severity: error
  summary: A waiver covers no finding
  why: >-
    Its reason has passed, and it would hide the next fault of its kind. Lint judges only waivers of its own codes.
  fix: >-
    Delete the waiver, or correct what it names.
tree-incomplete:
  kind: blocker
  severity: error
  summary: Part of the tree went unexamined
  why: >-
    A file that does not load, or a recipe that does not resolve, hides whatever else is wrong with it. This code
    stands in where no other error names the cause, as in a tree without components.
  fix: >-
    Mend the cause. `lint --all` shows the warnings that lead to it.

# OpenShift
namespace-implicit:
  severity: error
  summary: An OLM object or a Direct resource names no namespace
  why: >-
    kubectl puts such an object in the namespace of the current context, and OLM pairs a Subscription with the
    OperatorGroup of whichever namespace it lands in. For a custom kind of unknown scope this is a warning.
  fix: >-
    Set `metadata.namespace`.
operator-group:
  severity: error
  summary: A Subscription's namespace has no OperatorGroup, or two
  why: >-
    OLM installs an operator only into a namespace with exactly one OperatorGroup. Otherwise every object is accepted
    and the install waits until it times out. `openshift-operators` already has one.
  fix: >-
    Give each namespace with a Subscription one OperatorGroup. Operators that share a namespace share it.

# Newer trees
bad-profile:
  kind: blocker
  severity: error
  summary: A profile cannot be applied
  why: >-
    A recipe takes one profile. Its default must be one of its values, all values must set the same paths of enabled
    Helm components, and its constraints may only narrow the recipe's. aicr refuses anything else.
  fix: >-
    Change the declaration as the message says.
node-criteria:
  kind: blocker
  severity: error
  summary: An overlay of a v1beta1 tree selects by node count
  why: >-
    From that generation on the node count matches no overlay, and aicr refuses a tree that asks for one.
  fix: >-
    Remove `criteria.nodes`.
bad-upgrade-record:
  severity: error
  summary: An upgrades.yaml is malformed
  why: >-
    `charts upgrade` and `pins plan` give the verdict of a component's record, so a record that cannot be read, or that
    calls a move safe without evidence, stops them.
  fix: >-
    Correct the field that the message names.
not-implemented:
  narrowsPass: true
  severity: warning
  summary: The harness has no rule for a field, apiVersion or template function
  why: >-
    A newer aicr may act on it, so the harness makes no bundle that it could change.
  fix: >-
    Name your aicr in `AICR_BIN`. If that program does not know it either, delete it.
unlike-siblings:
  severity: warning
  onlyNamed: true
  summary: A recipe lacks a component, check, constraint or overlay that all its nearest siblings have
  why: >-
    It was probably forgotten. It is an error if three or more siblings have it, and they differ from the recipe in
    more than one dimension.
  fix: >-
    Add it, or name it in a comment of the overlay that says why not.
rule-broken:
  severity: error
  alsoFrom: charts
  summary: A recipe breaks one of the project's own rules
  why: >-
    A rule in `rules/` holds for it. Those that read rendered objects are applied with the charts.
  fix: >-
    Follow the rule's advice.
