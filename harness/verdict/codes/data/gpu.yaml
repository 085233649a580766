# The codes of `gpu`. harness/verdict/codes/codes.h explains the fields.
gpu-run-failed:
  kind: failure
  severity: error
  summary: A scenario failed on GPUs
  why: The latest run of this very bundle did not qualify it.
  fix: See result.txt in the run's evidence, mend the cause and run it again.
gpu-not-run:
  kind: gap
  severity: error
  summary: A scenario has no run on GPUs of the present bundle
  why: A run of an earlier bundle, or a replayed one, shows nothing of this one.
  fix: Run `aicr-harness gpu run SCENARIO` on a GPU machine.
gpu-no-recipe:
  kind: input
  severity: error
  summary: The tree has no recipe for a scenario's criteria
  why: The run would qualify another recipe under the scenario's name.
  fix: Add an overlay, or run a scenario with other criteria.
gpu-criterion-unserved:
  kind: limit
  severity: warning
  summary: No overlay serves one of a scenario's criteria
  why: The recipe is the same without it, so the run shows nothing of it.
  fix: Move it from `criteria` to `prefer`, or add an overlay.
gpu-unreadable:
  kind: failure
  severity: error
  summary: nvidia-smi gave no whole report
  why: Nothing is known of the GPUs.
  fix: Give its table, -L, -q, -q -x, topo -m, or CSV with a header.
gpu-no-driver:
  kind: failure
  severity: error
  summary: nvidia-smi finds no driver
  why: No GPU can be used.
  fix: Install the driver, and see that its module is loaded.
gpu-library-mismatch:
  kind: failure
  severity: error
  summary: The driver and its libraries differ in version
  why: An upgrade replaced the libraries while the old module stayed loaded.
  fix: Reboot the machine.
gpu-none:
  kind: failure
  severity: error
  summary: nvidia-smi finds no device
  why: The machine has no GPU, or the container was given none.
  fix: Check the hardware and the container runtime.
gpu-lost:
  kind: failure
  severity: error
  summary: A GPU no longer answers
  why: It has fallen off the bus.
  fix: Look for Xid errors in dmesg, and take the machine out of service.
gpu-nvml:
  kind: failure
  severity: error
  summary: NVML does not start
  why: nvidia-smi and the device plugin both need it.
  fix: Check the device files, and the container's access to them.
gpu-count:
  kind: failure
  severity: error
  summary: There are fewer GPUs than expected
  why: One may be lost, or this is another machine than was meant.
  fix: Use another machine, or change the count.
gpu-model:
  kind: failure
  severity: error
  summary: A GPU is of another model than expected
  why: The result would not hold for the recipe's hardware.
  fix: Use another machine, or change the model.
gpu-driver-version:
  kind: failure
  severity: error
  summary: The driver is not the expected one
  why: The run would qualify another driver.
  fix: Install it and reboot, or change what is expected.
gpu-cuda-version:
  kind: failure
  severity: error
  summary: The CUDA version is not the expected one
  why: Images built for a later CUDA may not start.
  fix: Install the driver that brings it, or change what is expected.
gpu-cuda-branch:
  severity: warning
  summary: The CUDA version is not that of the driver's branch
  why: Another libcuda than the driver's is in use.
  fix: Look for a compatibility package or a stray library.
gpu-error-cell:
  kind: failure
  severity: error
  summary: nvidia-smi shows ERR! for a GPU
  why: The driver could not read it.
  fix: Look for Xid errors in dmesg.
gpu-ecc:
  kind: failure
  severity: error
  summary: A GPU has uncorrected ECC errors
  why: Its memory corrupts data.
  fix: Take it out of service and diagnose it.
gpu-fabric:
  kind: failure
  severity: error
  summary: The NVLink fabric is not up
  why: On an NVSwitch machine CUDA then fails with error 802.
  fix: Run Fabric Manager at exactly the driver's version.
gpu-runtime:
  kind: failure
  severity: error
  summary: containerd does not offer the nvidia runtime as expected
  why: Pods would start without their GPUs.
  fix: Configure it with `nvidia-ctk runtime configure`, or add a RuntimeClass.
gpu-toolkit:
  kind: failure
  severity: error
  summary: The container toolkit is not set up for nvkind
  why: The cluster's nodes would get no GPUs.
  fix: Run the `nvidia-ctk` command that the message gives.
gpu-docker:
  kind: failure
  severity: error
  summary: Docker is not usable for nvkind
  why: The cluster's nodes are its containers.
  fix: See that `docker info` works and lists the nvidia runtime.
gpu-kernel-limit:
  kind: failure
  severity: error
  summary: The host's inotify limits are too low for kind
  why: All nodes share them, and pods would fail with "too many open files".
  fix: Run the `sysctl` command that the message gives.
gpu-offline:
  kind: failure
  severity: error
  summary: The host cannot reach the container toolkit's packages
  why: nvkind installs them in its nodes.
  fix: Give the host the internet, or a proxy.
gpu-no-audit-log:
  kind: gap
  severity: error
  summary: The kind cluster's audit log cannot be read
  why: Nothing is known of what RBAC and webhooks turned away.
  fix: See logs/requests.log in the evidence.
gpu-validator-image:
  kind: gap
  severity: error
  summary: An image of `aicr validate` cannot be built or had
  why: The recipe's checks run in these images.
  fix: See logs/validate.log in the evidence, or name others under validate.images in the scenario.
gpu-validators-foreign:
  kind: gap
  severity: error
  summary: The validators are of another version than what is being qualified
  why: A check that has changed since would pass or fail for its old reasons.
  fix: Run on kind in a checkout of AICR, or name the checkout's images under validate.images in the scenario.
gpu-disk:
  kind: failure
  severity: error
  summary: Docker has too little free disk
  why: The run would stop while it pulls images.
  fix: Free some space, or use a larger disk.
gpu-memory:
  kind: failure
  severity: error
  summary: Docker has too little memory
  why: Pods would be killed during the run.
  fix: Use a larger machine.
gpu-no-cluster:
  kind: failure
  severity: error
  summary: The kubeconfig names no server
  why: There is no cluster to deploy to.
  fix: Choose a context with `kubectl config use-context`.
gpu-nodes-not-ready:
  kind: failure
  severity: error
  summary: The cluster's nodes are not ready in time
  why: Nothing can be deployed.
  fix: See events.txt in the evidence, or raise the stage's deadline.
gpu-not-visible:
  kind: failure
  severity: error
  summary: The cluster's nodes do not see all of the host's GPUs
  why: The run would test fewer GPUs than it claims.
  fix: See logs/cluster.log in the evidence.
gpu-release-exists:
  kind: gap
  severity: error
  summary: The cluster already has a release of the bundle
  why: The run would overwrite it, and then remove it.
  fix: Use a fresh cluster, or leave the component out in the scenario's flags.
gpu-deploy:
  kind: failure
  severity: error
  summary: The bundle does not install
  why: Its deploy.sh failed or ran out of time.
  fix: See logs/deploy.log in the evidence.
gpu-device-plugin:
  kind: failure
  severity: error
  summary: No device plugin becomes ready
  why: Without one, no pod can ask for a GPU.
  fix: See events.txt in the evidence.
gpu-not-allocatable:
  kind: failure
  severity: error
  summary: The nodes offer no GPUs
  why: The device plugin runs, but has not registered them.
  fix: See its log in the evidence.
gpu-pod:
  kind: failure
  severity: error
  summary: A test pod did not finish
  why: A user's GPU pod would fare the same.
  fix: See events.txt in the evidence, or raise the stage's deadline.
gpu-workload:
  kind: failure
  severity: error
  summary: A workload of the bundle is not ready
  why: The stack is installed, but does not run.
  fix: See events.txt in the evidence, or raise the stage's deadline.
gpu-constraint:
  kind: failure
  severity: error
  summary: The cluster does not meet a constraint of the recipe
  why: >-
    `aicr validate` would refuse it.
  fix: Change the cluster or the constraint.
gpu-constraint-unread:
  narrowsPass: true
  kind: limit
  severity: warning
  summary: The run has no reading for a constraint
  why: It collects only a part of what a snapshot holds.
  fix: Evaluate it with `aicr validate`.
gpu-command:
  kind: failure
  severity: error
  summary: A command of a stage failed
  why: The stage could not show what it is there to show.
  fix: See the stage's log in the evidence.
gpu-teardown:
  kind: failure
  severity: error
  summary: Something that the run made was not removed
  why: It would get in the way of the next run.
  fix: Run the named command by hand.
gpu-crds-left:
  kind: limit
  severity: warning
  summary: CRDs stay in the cluster after the run
  why: Deleting one would delete everyone's objects of that kind.
  fix: Remove those in new-crds.txt if nothing else uses them.
gpu-stale-cluster:
  kind: limit
  severity: warning
  summary: An earlier run had left a cluster
  why: It held GPUs, so this run tried to delete it.
  fix: If it is still there, delete it with `kind delete cluster`.
gpu-nvkind-status:
  kind: limit
  severity: warning
  summary: nvkind reported a failure
  why: The run judges the cluster by its nodes instead.
  fix: See logs/cluster.log if a later stage fails.
gpu-evidence:
  kind: limit
  severity: warning
  summary: A part of the evidence could not be gathered
  why: The cluster did not answer one of the commands.
  fix: See logs/evidence.log.
gpu-history:
  kind: limit
  severity: warning
  summary: A line of the history is damaged
  why: A crash tore it, and it is left out.
  fix: Delete that line.
no-history:
  kind: input
  severity: error
  summary: No such run is recorded
  why: There is nothing to show.
  fix: Make one with `gpu run`, or correct `--results`.
bad-deadline:
  kind: input
  severity: error
  summary: A scenario's deadline is not a duration
  why: Each stage needs one.
  fix: Write one such as 90s, 20m or 2h.
bad-percent:
  kind: input
  severity: error
  summary: A scenario's percentage is out of range
  why: A tolerance of 100 would accept any figure.
  fix: Give one from 0 to 99.
bad-size:
  kind: input
  severity: error
  summary: A scenario's NCCL sweep ends too early
  why: Small messages measure latency, not bandwidth.
  fix: Give 1G or more.
bad-count:
  kind: input
  severity: error
  summary: A scenario expects no GPU
  why: Such a run would show nothing.
  fix: Give 1 or more.
gpu-cut-off:
  kind: failure
  severity: error
  summary: nvidia-smi's report is cut off
  why: The missing part may hide a sick GPU, so the machine is not measured.
  fix: Give the whole output.
gpu-fabric-health:
  kind: failure
  severity: error
  summary: A GPU reports its NVLink fabric as unhealthy
  why: Collectives fail or run slowly, although the fabric's state is Completed.
  fix: See Fabric Manager's log, and look for Xid and SXid errors in dmesg.
gpu-memory-failed:
  kind: failure
  severity: error
  summary: A GPU has memory that cannot be repaired
  why: A row remap failed, or its SRAM has had too many errors.
  fix: Take it out of service and run NVIDIA's field diagnostic.
gpu-repair-pending:
  kind: failure
  severity: error
  summary: A GPU waits for a reset to retire bad memory
  why: Until then a job can be given that memory.
  fix: Drain the node, then reset the GPU or reboot.
gpu-needs-reset:
  kind: failure
  severity: error
  summary: A GPU needs a reset or another recovery action
  why: CUDA cannot use it until then.
  fix: Drain the node, then reset the GPU or reboot.
gpu-inforom:
  kind: failure
  severity: error
  summary: A GPU's infoROM is corrupt
  why: It holds the record of memory errors and repairs.
  fix: Take the GPU out of service.
gpu-slowdown:
  severity: warning
  summary: A GPU's hardware is slowing it down
  why: It is too hot or short of power, and its clocks are halved or worse.
  fix: Check the machine's cooling and power supply.
gpu-operand:
  kind: failure
  severity: error
  summary: An operator's operand is not ready on a GPU node
  why: The operator's model promises it there, and the node is not fit for work without it.
  fix: See the operator's log. If the model is wrong, replace it in operators/ beside the tree.
gpu-simulation-differs:
  severity: warning
  summary: The real cluster differs from the simulation
  why: The checks that need no GPU rest on the operators' models, and one of those is inexact.
  fix: Read simulation-differences.txt in the evidence, and correct the model.
gpu-own-deploy-script:
  severity: warning
  summary: The run deployed with the harness's deploy.sh
  why: Users get aicr's script, which also retries, clears stale hook Jobs and restarts the DRA plugin.
  fix: Name your aicr in AICR_BIN.
gpu-validate-failed:
  kind: failure
  severity: error
  summary: A check of `aicr validate` failed
  why: The cluster lacks something that the recipe promises.
  fix: See that check's output in validate.json in the evidence.
gpu-validate-skipped:
  kind: gap
  severity: error
  summary: A check that the recipe lists was not run by `aicr validate`
  why: aicr counts that as a pass, but nothing was shown.
  fix: Give the cluster what the check needs, or list it under validate.maySkip in the scenario.
gpu-validate-report:
  kind: failure
  severity: error
  summary: The report of `aicr validate` is missing or unusable
  why: Nothing is known of its checks.
  fix: See logs/validate.log in the evidence.
