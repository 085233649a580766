# The switches of loading and resolving. harness/recipe/tree/rules.h explains the fields.
# docs/compatibility.md is filled from this file.
os-guard:
  about: A query with a service and no OS is refused if only overlays with an OS serve its service and accelerator.
  since: v1alpha2
whole-query-os-guard:
  about: In place of os-guard, the OS may be left open only where one overlay states all the rest of the query.
  since: v1alpha3
joint-os-guard:
  about: Under whole-query-os-guard, only an overlay that states an OS and all of the query makes the OS necessary.
  since: v1beta1
coverage-guard:
  about: A query is refused if no overlay that applies states one of its criteria.
  since: v1alpha3
relax-snapshot-criteria:
  about: A criterion that a snapshot gave and no overlay states is left open.
  since: v1alpha3
compound-constraints:
  about: A constraint can join terms with blanks and alternatives with ||.
  since: v1alpha3
unusable-constraint-fails:
  about: A constraint that cannot be evaluated against a snapshot fails the query instead of dropping its overlay.
  since: v1alpha3
snapshot-driver-override:
  about: >-
    A snapshot with a loaded GPU driver pins driver.enabled to false where the values are made for a host driver and no
    profile owns it.
  since: v1alpha3
snapshot-driver-state:
  about: A recipe from a snapshot records metadata.gpuDriverState, as preinstalled or absent.
  since: v1alpha3
snapshot-cluster-state:
  about: >-
    A recipe from a snapshot records rdmaNamespaceMode and, where they matter, mariaDBOperatorState,
    defaultStorageClassState and perconaOperatorState.
  since: v1alpha3
install-false-disables:
  about: The boolean false in overrides.install disables a component, as in overrides.enabled.
  since: v1alpha3
slurm-accounting:
  about: >-
    A Slurm query without --slurm-accounting-mode gets the mode disabled, if the registry has slurm-accounting-mariadb.
  since: v1alpha3
no-node-criteria:
  about: An overlay may not state criteria.nodes.
  since: v1beta1
no-alpha-versions:
  about: A tree that is not alpha itself refuses files with an alpha or empty apiVersion.
  since: v1beta1
later-criteria-values:
  about: >-
    Adds the services cks, generic, k0s, mk8s, nvke and rke2, the accelerators b300, gb10 and vr200, the systems rocky
    and sles, and the platform kueue. A snapshot never shows generic or cks.
  since: v1beta1
generic-service-alias:
  about: The services self-managed, self and vanilla mean generic instead of any.
  since: v1beta1
mixin-dependencies:
  about: A mixin may add dependencyRefs to a component that the recipe already has.
  since: v1beta1
mixin-components-once:
  about: A mixin may not name one component twice.
  since: v1beta1
tcpxo-interfaces-required:
  about: A recipe that ships the GKE TCPXO training runtime needs --gke-tcpxo-interfaces.
  since: v1beta1
strict-profiles:
  about: A profile may have no dotted key, empty map, inconsistent optional reference or values that differ only by case.
  since: v1beta1
profile-patches:
  about: A layer's overlay that holds only a profile adds its values to the tree's overlay of the same path.
  since: v1beta1
one-gpu-advertiser:
  about: Under a profile that decides who advertises GPUs, exactly one advertiser is on and its settings are locked.
  since: v1beta1
