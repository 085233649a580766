# The codes of the live lane, and of an upgrade through it.
request-denied:
  severity: error
  onlyWith: live
  summary: RBAC denies a request of a controller
  why: >-
    The controller's pod stays ready, but it cannot do its work: its resources get no status, and what it should make
    never comes. A denied event is a warning.
  fix: >-
    Grant the request to the service account: in the manifest, through the chart's values, or with a chart version
    that fits the image.
webhook-refused:
  severity: error
  onlyWith: live
  summary: An admission webhook refuses an object
  why: >-
    The install stops there, or the controller that sent the object never gets further.
  fix: >-
    Correct what the webhook's own words name.
controller-exits:
  severity: error
  onlyWith: live
  summary: A controller exits again and again
  why: >-
    On a cluster its pod would be in CrashLoopBackOff. Often the chart gives the image a flag or a configuration that
    it does not know.
  fix: >-
    Read the end of its log, which the finding quotes, and correct the values or the pin.
controller-unsettled:
  severity: error
  onlyWith: live
  summary: A controller never settles
  why: >-
    When its time was up, its pod was not ready, it had not answered a resource, or it was still changing objects.
  fix: >-
    Read the end of its log, which the finding quotes. If it only needs longer, raise `live.patience` in its model.
hook-failed:
  severity: error
  onlyWith: live
  summary: A hook Job fails
  why: >-
    The install or upgrade stops there.
  fix: >-
    Read the end of its log, which the finding quotes, and correct the values or the pin.
resource-failed:
  severity: error
  onlyWith: live
  summary: A resource's status says that it failed
  why: >-
    Its real controller has read it, and does not bring it up.
  fix: >-
    Correct what the status names.
work-not-done:
  severity: error
  onlyWith: live
  summary: A controller's first piece of work is never admitted or placed
  why: >-
    The controllers are up, but a user's first job would stay pending.
  fix: >-
    Correct the queue, runtime or scheduler settings that the finding names.
model-differs:
  severity: warning
  onlyWith: live
  summary: The real operator makes something else than its model says
  why: >-
    The fast lane and the chart checks judge by the model, so for this pin they may miss a fault, or report one that
    is none.
  fix: >-
    Put a corrected copy of the model into operators/ beside the tree.
object-recreated:
  severity: warning
  onlyWith: live
  summary: An upgrade deletes an object and makes it anew
  why: >-
    What it held is lost, and a workload's pods all go at once.
  fix: >-
    Plan for the outage, or keep the field that forces it.
gpu-nodes-restart:
  kind: limit
  severity: note
  onlyWith: live
  summary: An upgrade restarts DaemonSets on GPU nodes
  why: >-
    Jobs on those nodes may lose their devices for a time, and a new driver drains each node.
  fix: >-
    Say so in the pull request, and plan the rollout.
operand-changed:
  kind: limit
  severity: note
  onlyWith: live
  summary: What an operator makes changes
  why: >-
    These workloads, images, selectors and permissions are in no chart's output.
  fix: >-
    Review them as you would the chart's own.
image-unavailable:
  kind: gap
  severity: error
  onlyWith: live
  summary: A controller's image cannot be had
  why: >-
    Its registry does not give it, or what it gives has another digest than the pinned one. Such an image is never run.
  fix: >-
    Check the reference, your login and the network, or give --images a folder that has it.
sandbox-unavailable:
  kind: gap
  severity: error
  onlyWith: live
  summary: This machine allows no sandbox
  why: >-
    An image is only ever run in namespaces of its own, on an overlay. That needs Linux 5.11 and unprivileged user
    namespaces.
  fix: >-
    Allow user namespaces, as the message says.
