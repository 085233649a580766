# What a finding does to users, the worst first. Reports rank causes by this, and then by how many recipes they reach.
# A finding takes the first entry that names its code, else the first that names the code's owner, else the last.
- title: Stops the checks
  gaps: true
- title: The install fails, or the GPUs cannot be used
  owners: [gpu, nccl]
  codes:
    - api-removed
    - claim-unprovisioned
    - compared-before-crd
    - controller-exits
    - controller-unsettled
    - critical-quota
    - gpu-chain-broken
    - gpu-node-full
    - gpu-stack-contradiction
    - hook-failed
    - not-supplied
    - object-made-twice
    - operator-failed
    - operator-missing
    - pod-refused
    - pod-stalled
    - pod-unbound
    - prerequisite-missing
    - request-denied
    - resource-failed
    - resource-invalid
    - server-refused
    - supplied-twice
    - webhook-refused
    - work-not-done
- title: Something is missing from its nodes, and nothing says so
  codes: [daemonset-misses-nodes, daemonset-no-nodes, layout-unserved]
- title: An install or an upgrade can go wrong
  codes:
    - crd-conflict
    - deployer-differs
    - floor-lowered
    - floor-under-api
    - floor-under-chart
    - gate-not-awaited
    - lasting-hook
    - object-recreated
    - prerequisite-unordered
    - rendered-key-repeated
- title: A check gives the wrong answer
  codes:
    - check-needs-unmet
    - constraint-unmet
    - health-check-errs
    - health-check-invalid
    - health-check-never-fails
    - health-check-never-passes
    - health-check-target
    - model-differs
    - validation-inert
- title: A pod runs in the wrong place
  owners: [kwok]
  codes: [placement-ignored]
- title: The tree ships something else than its goldens hold
  owners: [goldens]
- title: A setting does not apply
  codes: [pin-shadows-registry, source-differs, switch-not-boolean, unknown-field, value-ignored, value-missing]
- title: Other faults
