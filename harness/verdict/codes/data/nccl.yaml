# The codes of `nccl`. harness/verdict/codes/codes.h explains the fields.
nccl-not-measured:
  kind: failure
  severity: error
  summary: A log holds no sound measurement
  why: A run that aborted, was cut off, crossed no link or stopped at small messages says nothing of bandwidth.
  fix: Run it again as the message says, and give the whole log.
nccl-above-bound:
  kind: failure
  severity: error
  summary: A figure is above what the hardware can carry
  why: The log is from other hardware, or the traffic took another path.
  fix: Check the log's origin, or name the network with `--fabric`.
nccl-too-slow:
  kind: failure
  severity: error
  summary: The bus bandwidth is under the constraint
  why: Training on these nodes would wait for the network.
  fix: Check NCCL's network plugin and the links, and compare pairs of nodes.
nccl-out-of-range:
  kind: failure
  severity: error
  summary: A figure misses a constraint other than by being low
  why: The constraint is a ceiling or an equality, which is seldom meant.
  fix: Check the constraint's operator.
nccl-wrong-transport:
  kind: failure
  severity: error
  summary: The run did not use the wanted transport
  why: Its figure then belongs to another path, such as TCP sockets.
  fix: Run with NCCL_DEBUG=INFO, and check the network plugin.
nccl-wrong-results:
  kind: failure
  severity: error
  summary: A collective gave wrong results
  why: These nodes corrupt data, whatever their speed.
  fix: Take them out of service, and check their GPUs and links.
nccl-regression:
  kind: failure
  severity: error
  summary: A figure has fallen under the stored one
  why: Something got slower, even if the constraint still holds.
  fix: Find what changed, or store the new figure as the baseline.
nccl-no-baseline:
  kind: failure
  severity: error
  summary: No stored figure has this run's shape
  why: Only runs of one collective, size and hardware can be compared. In `gpu run` this is a warning.
  fix: Store one with `--save-baseline`.
nccl-slow-node:
  severity: warning
  summary: One node is slow with every partner
  why: It holds back each job that lands on it.
  fix: Check its NICs and cables.
nccl-sockets:
  severity: warning
  summary: NCCL used TCP sockets between nodes
  why: RDMA is usually many times faster.
  fix: Check the network plugin. `--transport network` refuses such a run.
nccl-unchecked:
  narrowsPass: true
  severity: warning
  summary: A run did not check its results
  why: Wrong data would have gone unseen.
  fix: Run nccl-tests with `-c 1`.
nccl-no-devices:
  severity: warning
  summary: A log has no device list
  why: Ranks, nodes and the physical bound are then unknown.
  fix: Give the whole log.
nccl-nvls-unproven:
  severity: warning
  summary: Nothing shows that NVLS spans the nodes
  why: It may have worked only inside each node.
  fix: Give the whole log of a run with NCCL_DEBUG=INFO.
nccl-skipped-by-aicr:
  severity: warning
  summary: AICR itself would skip this constraint
  why: >-
    `aicr validate` then passes without measuring.
  fix: List the check, and choose a benchmark profile that AICR has.
nccl-no-run:
  kind: input
  severity: error
  summary: A log holds no run of nccl-tests
  why: There is nothing to read.
  fix: Give the output of a `*_perf` program.
no-constraint:
  kind: input
  severity: error
  summary: The recipe has no NCCL constraint
  why: There is nothing to judge by.
  fix: Add one under validation.performance, or give `--constraint`.
bad-json:
  kind: input
  severity: error
  summary: A JSON result of nccl-tests does not parse
  why: It was probably cut off.
  fix: Give the run's text log.
not-text:
  kind: input
  severity: error
  summary: A log is compressed, or not plain text
  why: It cannot be read line by line.
  fix: Unpack or convert it first.
too-large:
  kind: input
  severity: error
  summary: A JSON result is too large
  why: Unlike a text log, it is read whole.
  fix: Give the run's text log.
nccl-split-groups:
  severity: warning
  summary: The ranks were split into groups
  why: Each group ran the collective alone, so the figure is not that of all ranks together.
  fix: Unset NCCL_TESTS_SPLIT and NCCL_TESTS_SPLIT_MASK.
nccl-ran-apart:
  severity: warning
  summary: Each node in the log ran alone
  why: Under a launcher, that is what a build without MPI does, and nothing crosses the network.
  fix: If this was one job, build nccl-tests with MPI=1.
