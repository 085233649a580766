# The codes of `kwok test`. harness/verdict/codes/codes.h explains the fields.
wrong-node:
  severity: error
  summary: A pod can land on the wrong kind of node
  why: >-
    A system pod on a GPU node takes room from the work that the node is for, and is lost when the node is drained. A
    pod that belongs on GPU nodes does nothing elsewhere. One that only luck keeps away counts too. For a
    hook Job on a GPU node, which is soon gone again, it is a warning.
  fix: >-
    Add the path that the chart reads to the component's `nodeScheduling` in the registry, or give its manifest a
    selector.
pod-unbound:
  severity: error
  summary: The scheduler cannot place a pod
  why: >-
    Its selector, tolerations or requests fit no node of the service, so it would stay pending. A hook Job that stays
    pending stops the install.
  fix: >-
    Correct the value that the finding points at. The message has the scheduler's reason.
pod-refused:
  severity: error
  summary: The API server refuses a workload or its pods
  why: >-
    A pod that names a missing priority class, runtime class or service account is never made.
  fix: >-
    Correct the name, or add what it names to the recipe.
critical-quota:
  severity: error
  summary: A critical pod has no quota
  why: >-
    GKE admits a pod of a system priority class only in a namespace whose quota covers it.
  fix: >-
    Set `gkeCriticalPriority: true` on the component in the registry, or give it another priorityClassName.
daemonset-misses-nodes:
  severity: error
  summary: A DaemonSet does not reach the nodes where work runs
  why: >-
    A selector or a taint keeps it off GPU nodes or system nodes, which then go without its agent. An operator may
    report its custom resource as ready all the same.
  fix: >-
    Take its selector out of the paths of `nodeScheduling`, and list its tolerations there.
daemonset-no-nodes:
  severity: error
  summary: A DaemonSet matches no node
  why: >-
    It asks for a label that neither the provider nor any component of the recipe sets, so it runs nowhere.
  fix: >-
    Correct its selector, or add the label to the node profile if the provider sets it.
gpu-node-full:
  severity: error
  summary: A pod that asks for a whole GPU node no longer fits
  why: >-
    What the bundle puts on a GPU node holds a GPU, or leaves too little CPU or memory for a job.
  fix: >-
    Lower what the workload asks for.
operator-missing:
  severity: error
  summary: A custom resource has no operator
  why: >-
    Nothing acts on it. Until OLM has installed an operator, the API server does not even know its kinds.
  fix: >-
    Add the operator to the recipe, or take the resource out.
operator-failed:
  severity: error
  summary: An operator refuses its custom resource
  why: >-
    It then makes nothing of it. OLM, for one, takes only a Subscription that names a package, beside exactly one
    OperatorGroup.
  fix: >-
    Correct the resource. The message has the reason.
gpu-chain-broken:
  severity: error
  summary: Nothing brings a link of the chain from a bare node to a GPU pod
  why: >-
    A pod gets GPUs only from a node that has a driver, and a device plugin or DRA driver. The GPU operator brings them
    only to nodes that feature discovery has labelled.
  fix: >-
    Enable what the message names. If the provider supplies it, list it under `provides` in the node profile.
pod-stalled:
  severity: error
  summary: A pod is placed, but waits for software that its node never gets
  why: >-
    It never becomes ready, and whatever it would bring to the node stays away.
  fix: >-
    Enable what brings that software, or list it under `provides` in the node profile.
claim-unprovisioned:
  severity: error
  summary: A claim for a volume has no provisioner
  why: >-
    Its class is missing, or nothing runs the class's provisioner, so the claim and its pod stay pending.
  fix: >-
    Enable the CSI driver, name a class that the service has, or ask for no volume.
layout-unserved:
  severity: error
  summary: A DaemonSet misses a GPU node that is also a control-plane node
  why: >-
    The service allows a small cluster to have one node in both roles, and that node then goes without the agent.
  fix: >-
    Give the DaemonSet a toleration of the control plane's taints, or a path under `nodeScheduling.accelerated`.
health-check-failed:
  severity: error
  summary: A sound health check fails on this cluster
  why: >-
    An object is missing or not ready. On a simulated cluster, some workload has no pod or one that is pending.
  fix: >-
    Mend the install. For a DaemonSet, see that some node has the labels that it selects.
model-unchecked:
  onlyWhenNew: true
  severity: warning
  summary: A pin lies outside the versions that its operator's model was checked against
  why: >-
    The operator may make other workloads or labels than the model says. It is a finding where a change moves the pin,
    and otherwise part of a result's basis.
  fix: >-
    Run `aicr-harness kwok test --lane live --record` on a recipe with that pin, and commit operators/agreements.yaml.
    Where the operator differs, a corrected copy in operators/ beside the tree replaces the built-in model.
model-unmatched:
  narrowsPass: true
  severity: warning
  summary: An operator's model does not know the kinds that its chart defines
  why: >-
    The operator has renamed or added a kind since its model was written, so faults in such resources go unseen.
  fix: >-
    Put a copy of the model in operators/ beside the tree. Add a rule for the kind, or list it under `passive` if it makes
    no pods.
gpu-stack-assumed:
  narrowsPass: true
  kind: limit
  severity: note
  summary: The GPU nodes are taken to come with some software, or without it
  why: >-
    The node profile does not say what the provider supplies, the registry has no component that could, or the recipe
    asks for a default of the provider's to be switched off.
  fix: >-
    List what the provider supplies under `provides` in the node profile.
expectation:
  severity: error
  summary: A scenario's expectation is not met
  why: >-
    A workload fits that should not, or a fault of the scenario does not have its effect.
  fix: >-
    Mend the scenario, or what it has caught.
gang-fields:
  severity: error
  summary: A scenario's gang cannot start
  why: >-
    Its scheduler places it only with a PodGroup of the right size, in a leaf queue that has room.
  fix: >-
    Correct the PodGroup or the Queue in the scenario.
no-pods:
  kind: blocker
  severity: error
  summary: No pod of a recipe was placed
  why: >-
    A run that placed nothing shows nothing of the recipe.
  fix: >-
    Check that its components are enabled, and mend what keeps its pods off the nodes.
overlay-not-applied:
  kind: blocker
  severity: error
  summary: An overlay's own criteria do not apply it
  why: >-
    The recipe of that name would be tested without the overlay.
  fix: >-
    Write its criteria in lower case, without aliases.
deploy-failed:
  kind: blocker
  severity: error
  summary: The bundle's deploy.sh stops
  why: >-
    What comes after the failed step is never installed.
  fix: >-
    Run `aicr-harness kwok test NAME --keep`, and look at the cluster.
no-node-profile:
  kind: gap
  severity: error
  summary: No node profile describes a recipe's hardware
  why: >-
    No recipe borrows the nodes of another service or accelerator, since a pass on them would say nothing.
  fix: >-
    Add a profile under kwok/profiles/, or give `--profiles`.
cluster-fault:
  kind: gap
  severity: error
  summary: A simulated cluster did not start, or stopped answering
  why: >-
    Nothing that it showed of the recipe can be trusted.
  fix: >-
    Run it again. On a small machine, give `--clusters 1`.
deadline:
  kind: gap
  severity: error
  summary: A run on simulated clusters is out of time
  why: >-
    The recipes that were still waiting have not been tried.
  fix: >-
    Give a longer `--deadline`, or split the run with `--shard`.
no-evidence:
  kind: gap
  severity: error
  summary: A recipe has no result from a simulated cluster
  why: >-
    A result holds only for the objects, charts, models, health checks, scenario, node profiles, tools and build of the
    harness that gave it.
  fix: >-
    Run `aicr-harness kwok test --all` with the same `--charts`, and hand over the results of every shard.
stale-results:
  kind: input
  severity: error
  summary: A file is no report of `kwok test` on this tree
  why: >-
    A report without keys holds only while the tree and the policy are the same, byte for byte.
  fix: >-
    Run `aicr-harness kwok test --format json` again.
not-simulated:
  narrowsPass: true
  kind: limit
  severity: note
  summary: Some pods are beyond the simulation
  why: >-
    Only an operator that has no model, another scheduler or a user's later choice would bring them.
  fix: >-
    Nothing needs mending. `kwok test --show-all` lists them.
as-expected:
  kind: limit
  severity: note
  summary: A scenario's expectation is met
  why: >-
    It records what the scenario was written to show.
  fix: >-
    Nothing needs mending.
not-supplied:
  severity: error
  summary: A pod names a scheduler that nothing runs
  why: >-
    Neither the provider nor a component supplies it, so the pod stays pending for ever.
  fix: >-
    Correct the name, add the component, or list the scheduler under `runs` in the system node profile.
supplied-twice:
  severity: error
  summary: Two suppliers bring one thing
  why: >-
    Two drivers or device plugins fight over the GPUs, and Helm refuses to take over an object of the provider's.
    Beside the provider's driver the operator's steps aside, so that is a warning.
  fix: >-
    Switch one off. If that is the provider's, name the setting in a constraint or a comment of the overlay.
