# The codes of the chart checks. harness/verdict/codes/codes.h explains the fields.
# Within one severity, a report lists them in this order. `onlyWith` marks those that a plain `charts check` never gives.
render-failed:
  kind: blocker
  severity: error
  summary: A chart does not render
  why: >-
    Helm refuses the chart with these values, or its output is not YAML. The component cannot be installed, and nothing
    else about it can be checked.
  fix: >-
    Correct the values or the pin. The finding quotes helm.
values-schema:
  kind: blocker
  severity: error
  summary: A chart's schema refuses a value
  why: >-
    Helm checks the values against the chart's values.schema.json first, and renders nothing if one does not fit.
  fix: >-
    Give the value the type or spelling that the schema asks for, or remove it.
chart-unavailable:
  kind: gap
  severity: error
  summary: A chart is not at hand
  why: >-
    Nothing is known of a chart that cannot be pulled, found or unpacked. It is never replaced by a stand-in,
    nor by a cached copy that its source has withdrawn. `charts pull --charts DIR` warns of an archive in DIR that is
    not the published one.
  fix: >-
    Run `aicr-harness charts pull`, or give --charts a folder that holds it.
value-dropped:
  severity: error
  onlyWith: upgrade
  summary: The new chart no longer reads a key that we set
  why: >-
    The key changed the old chart's render, and no value of it changes the new one, whatever a template still
    mentions. After the upgrade the setting stops applying, and helm says nothing.
  fix: >-
    Move the value to the key's successor, or remove it.
immutable-field:
  severity: error
  onlyWith: upgrade
  summary: An immutable field changes
  why: >-
    The API server refuses to change a selector, a roleRef and their like, so `helm upgrade` fails.
  fix: >-
    Set values that keep the field, or delete the object before the upgrade.
resource-meets-old-crd:
  severity: error
  onlyWith: upgrade
  summary: The new render does not fit the old CRD
  why: >-
    Helm leaves crds/ alone on an upgrade, so the API server refuses the object or drops its new fields. It is a warning
    if a hook of the chart upgrades the CRD, since only a deployer that validates or compares first then fails.
  fix: >-
    Apply the new chart's CRDs before the upgrade.
object-deleted:
  severity: warning
  onlyWith: upgrade
  summary: The upgrade deletes a lasting object
  why: >-
    Helm deletes what the new release lacks, and the old object of each hook. It is an error for a CRD, a namespace or
    a volume, which take data with them. A lasting hook that is no longer made stays on old clusters, and new ones
    lack it.
  fix: >-
    Annotate the object with `helm.sh/resource-policy: keep` before the upgrade, or plan for its loss.
service-port-changed:
  severity: warning
  onlyWith: upgrade
  summary: A Service's port is renamed, renumbered or dropped
  why: >-
    What names the old port stops working, with no error. It is an error if something in the recipe still does: a
    monitor, an Ingress or route, a webhook, an APIService, an address in any text or, for a container's port, a
    Service, a NetworkPolicy or a probe.
  fix: >-
    Change the monitors, routes and clients that use the port.
simulation-failed:
  severity: error
  onlyWith: upgrade
  summary: A step failed on the simulated cluster
  why: >-
    Real helm could not install, upgrade or roll back the chart against a real API server.
  fix: >-
    Follow helm's message: change the values, or choose another version.
upgrade-verdict:
  severity: warning
  onlyWith: upgrade
  summary: The tree has a record of this upgrade
  why: >-
    The component's upgrades.yaml says what the move takes. A blocked move is an error, and a safe one a note.
  fix: >-
    Follow the steps of the record, or choose a version that it allows.
placement-ignored:
  alsoFrom: lint
  formerly: [placement-path-unread]
  severity: error
  summary: A component ignores a placement path
  why: >-
    A bundle flag writes to this path of the registry and neither the chart nor a manifest reads it, so pods keep
    their default placement.
  fix: >-
    Name a path that the component reads. If a chart has none, ask its maintainers for one, and waive the finding
    until then: AICR's own tests require some of these paths.
value-ignored:
  severity: error
  summary: A chart ignores a value
  why: >-
    Helm accepts any key, so the setting silently does not apply. It is an error where what the key asks for does not
    ship. A key that is empty, could only change a name, or asks for what the render has anyway is a warning, and
    those of one file are told together.
  fix: >-
    Correct the key, or remove it.
floor-under-chart:
  severity: error
  summary: A chart refuses a Kubernetes floor
  why: >-
    A cluster can meet the recipe's constraint and still be too old for the chart's kubeVersion. Helm then refuses the
    install.
  fix: >-
    Raise each floor that the finding lists, or pin a chart that allows it.
api-removed:
  severity: error
  summary: An object uses an API that Kubernetes has removed
  why: >-
    The API server of the target version does not serve it, so the install fails.
  fix: >-
    Move the manifest to the newer API, or pin a chart that has moved.
server-refused:
  severity: error
  onlyWith: --api-server
  alsoFrom: kwok
  summary: The API server refuses an object
  why: >-
    A strict dry run on a real API server fails, with the CRD of the recipe installed.
  fix: >-
    Correct the values, the manifest or the pin.
resource-invalid:
  severity: error
  summary: A custom resource does not fit its CRD
  why: >-
    The API server refuses the object, or drops the field without a word.
  fix: >-
    Correct the field, or pin a chart whose CRD has it.
health-check-target:
  severity: error
  summary: A health check looks for an object that nothing makes
  why: >-
    A healthy cluster fails the check.
  fix: >-
    Name the object that the chart makes, turn it on, or remove the check.
crd-conflict:
  severity: error
  summary: Two components ship different copies of a CRD
  why: >-
    Helm, helmfile and Flux keep the first copy if the later one is in crds/, and refuse the later release if not.
    Under Argo CD each sync puts its own in place. One component may lose fields that it needs.
  fix: >-
    Pin versions that agree, or skip one copy with the chart's switch for CRDs or the deployer's for crds/.
rendered-key-repeated:
  severity: error
  summary: A chart renders one key twice
  why: >-
    Helm keeps the last of the two, and Flux refuses the release.
  fix: >-
    Drop the value that adds the key again, or pin a chart that is mended.
chart-version:
  severity: error
  summary: A pin differs from the chart's own version
  why: >-
    Not every tool takes v1.2.3 for 1.2.3, and a chart of another version says nothing of the pinned one.
  fix: >-
    Pin the version as it is published.
image-short-name:
  alsoFrom: lint
  formerly: [image-unqualified]
  severity: warning
  summary: An image names no registry
  why: >-
    containerd takes it from Docker Hub, and CRI-O may refuse it. It is an error in a recipe for a service that does.
  fix: >-
    Write the registry in the values or the manifest, as in docker.io/library/alpine.
value-deprecated:
  severity: warning
  summary: The chart calls a key, or itself, deprecated
  why: >-
    Its NOTES.txt, a comment in its values.yaml or its Chart.yaml says so. A later version will drop it.
  fix: >-
    Move to the successor that the chart names.
override-outlived:
  severity: warning
  summary: An override holds a default that has moved
  why: >-
    The chart now names another image or version, and our value keeps the old one. An old default of any other key may
    be meant, so that is a note.
    A mirror, which keeps the last part of an image's name on another host, does not count.
  fix: >-
    Remove the override, unless it is held on purpose.
crd-version-removed:
  severity: warning
  onlyWith: upgrade
  summary: A CRD version goes
  why: >-
    Its users stop working. If objects are stored in it, the API server refuses the new CRD, which is an error.
  fix: >-
    Move its users to a version that is served, through a release that has both.
crd-not-upgraded:
  severity: warning
  onlyWith: upgrade
  summary: Helm will not upgrade these CRDs
  why: >-
    Helm installs a chart's crds/ once and never again, and the chart has no pre-upgrade Job that applies them.
  fix: >-
    Apply the new CRDs before the upgrade.
override-holds-back:
  severity: warning
  summary: An override holds the chart back
  why: >-
    Our version or tag is older than the chart's default. It is a note if a hold or a rule keeps it, and in
    `charts upgrade` if it was behind already.
  fix: >-
    Raise or remove it, or give the reason under `pins.holds` in the policy.
override-redundant:
  severity: note
  onlyWith: upgrade
  summary: An override now equals the default
  why: >-
    It changes nothing now, and would hold the next default back.
  fix: >-
    Remove it.
default-changed:
  severity: note
  onlyWith: upgrade
  summary: A default that we inherit changes
  why: >-
    No recipe sets the key, so the cluster takes the new value. A feature that turns on or off is a warning.
  fix: >-
    Set the key to keep the old value.
resource-changed:
  severity: note
  onlyWith: upgrade
  summary: A field of a custom resource changes
  why: >-
    Its operator acts on that at once, and may restart what it runs.
  fix: >-
    See that it is wanted; set the value to keep the old one.
image-changed:
  severity: note
  onlyWith: upgrade
  summary: An image changes
  why: >-
    Mirrors and lists of allowed images need the new one.
  fix: >-
    Update those before the upgrade.
rbac-changed:
  severity: note
  onlyWith: upgrade
  summary: An RBAC rule changes
  why: >-
    The component gains or loses rights.
  fix: >-
    Check that it should have what it gains.
crd-version-added:
  severity: note
  onlyWith: upgrade
  summary: A CRD version is added
  why: >-
    Manifests can move to it before the old one goes.
  fix: >-
    Nothing is needed yet.
hook-changed:
  severity: note
  onlyWith: upgrade
  summary: A hook changes
  why: >-
    Hooks run during the upgrade, and each deployer treats them in its own way.
  fix: >-
    Check that its pods can run on the cluster.
object-changed:
  severity: note
  onlyWith: upgrade
  summary: An object comes or goes
  why: >-
    Helm deletes what the new chart lacks.
  fix: >-
    Check that nothing refers to an object that goes.
key-added:
  severity: note
  onlyWith: upgrade
  summary: The chart has a new key
  why: >-
    Its default applies to every recipe.
  fix: >-
    Set it if the default does not suit.
floor-under-api:
  severity: error
  summary: A recipe's floor is under the Kubernetes that its objects or checks need
  why: >-
    A cluster at the floor passes the recipe's constraints, and then lacks the API. A field that it lacks is a warning.
  fix: >-
    Raise the floor.
