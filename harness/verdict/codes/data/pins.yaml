# The codes of `pins`. harness/verdict/codes/codes.h explains the fields.
pin-drift:
  onlyNamed: true
  severity: warning
  summary: A pin differs from the one that other recipes get
  why: A recipe with a version of its own is easily left behind by the next bump.
  fix: Align them with `pins bump`, or give the reason under `pins.holds` in the policy.
pin-floating:
  onlyNamed: true
  severity: error
  summary: A chart's version is a range
  why: Two installs of one recipe can then differ. Helm takes 1.2 for the range 1.2.x.
  fix: Pin one release.
pin-unpublished:
  severity: error
  summary: The source has no such release
  why: The install fails when it pulls the chart or the image. A driver needs an image for the OS of each recipe.
  fix: Correct the version or the source.
pin-spelling:
  severity: error
  summary: A version is published under another spelling
  why: A Helm index takes 1.2.3 for v1.2.3, so there this is a warning. A registry knows only the exact tag.
  fix: Write it as it is published.
pin-renumbered:
  severity: note
  summary: The source also has releases under another numbering
  why: Without dates, nothing tells which numbering is current.
  fix: See the release notes.
chart-deprecated:
  severity: warning
  summary: A chart is marked deprecated
  why: It will get no more fixes.
  fix: Move to what replaces it.
lookup-failed:
  kind: gap
  severity: error
  summary: The releases of a pin could not be read
  why: Nothing is then known of whether it is published or behind.
  fix: Check the address and the network, use `--index` with saved answers, or list the source under `pins.skipLookup`.
nothing-examined:
  kind: failure
  severity: error
  summary: An audit found no pin
  why: An audit of nothing shows nothing.
  fix: Check `--recipes`, `--kind` and `--component`.
pin-breaks-constraint:
  kind: limit
  severity: warning
  summary: A bump leaves the range that validation wants
  why: >-
    `aicr validate` would refuse the version that the recipe installs.
  fix: Change the constraint too.
pin-goes-back:
  kind: limit
  severity: warning
  summary: A bump lowers a version
  why: That is often a slip, and not every chart can be downgraded.
  fix: Check that it is meant.
pin-other-source:
  kind: limit
  severity: warning
  summary: Some recipes take a bumped chart from another source
  why: The new version may not be published there.
  fix: Run `pins audit --latest`.
image-stays:
  kind: limit
  severity: warning
  summary: An image tag stays at the chart's old version
  why: The new chart would run the old image.
  fix: Move the tag too, or remove it.
stale-comment:
  kind: limit
  severity: note
  summary: A comment names a version that a bump replaced
  why: What it says may no longer hold.
  fix: Update or delete the comment.
no-such-pin:
  kind: input
  severity: error
  summary: Nothing in the tree pins what was named
  why: There is nothing to bump.
  fix: Take a name from `pins audit`.
left-behind:
  kind: input
  severity: error
  summary: A bump would not reach a recipe
  why: Every edit is proved on a copy of the tree first, and this one failed. Nothing was written.
  fix: Give the pin a plain value of its own.
side-effect:
  kind: input
  severity: error
  summary: An edit would change more than the pin
  why: A YAML alias shares the value with another field. Nothing was written.
  fix: Give the pin a value of its own.
bad-index:
  kind: input
  severity: error
  summary: A file is not a Helm index
  why: >-
    `--index` reads releases from its `entries`.
  fix: Name a repository's index.yaml, or a folder that `--save` wrote.
stale-digest:
  kind: blocker
  severity: error
  summary: The registry's digest is not that of the chart's archive
  why: The digest belongs to another version, or the archive has been replaced.
  fix: If the archive is the right one, write its digest. `pins bump` takes it as VERSION@sha256:HEX.
stale-hold:
  kind: failure
  severity: error
  summary: A hold in the policy holds no pin
  why: Either its version has moved on and the hold can go, or the pin that it was to keep is not written yet.
  fix: Remove the hold, or write that version where it is to be held.
stale-lookup-skip:
  kind: failure
  severity: warning
  summary: The policy leaves out of look-ups a source that no pin has
  why: The entry is misspelt, or no longer needed.
  fix: Remove it, or match the source's whole name.
pin-held:
  kind: input
  severity: error
  summary: The policy holds the pin that was to be bumped
  why: It is held in every place, so nothing would move.
  fix: Remove the hold once its trigger is met.
