# The codes of lint's rules on what a recipe holds. harness/verdict/codes/codes.h explains the fields.
gpu-stack-contradiction:
  onlyNamed: true
  severity: error
  summary: The GPU stack contradicts itself
  why: >-
    Each setting is valid alone, but together they leave GPU nodes without a working driver, toolkit or DRA plugin. A
    pair that works on some clusters is a warning.
  fix: >-
    Change one of the two settings, as the finding says.
check-needs-unmet:
  onlyNamed: true
  formerly: [check-cannot-pass]
  severity: error
  summary: A recipe lacks what its own check needs
  why: >-
    The check fails on a cluster that was installed exactly as the recipe says. If it is skipped instead, this is a
    warning.
  fix: >-
    Turn on, or add, what the finding names. An OpenShift recipe that disables a component on purpose clears the phase
    with `checks: []` in a parent overlay, and lists the checks that apply again.
criteria-contradicted:
  onlyNamed: true
  severity: error
  summary: A recipe holds something that is meant for other criteria
  why: >-
    Users get a platform that they did not ask for, or settings for hardware that they do not have. A name that may
    decide nothing, such as a file's, is a warning.
  fix: >-
    Move it to an overlay with the right criteria, or take the value from the component's values.
