#!/usr/bin/env bash
# Replays each built-in GPU scenario on each made-up machine. Usage: replay-gpu.sh BUILD [flags of `gpu run`]
set -euo pipefail
replay=$1/aicr-replay
shift

failed=0
while read -r -u 3 board gpus; do
  "$replay" h100-training "$board" "$gpus" "$@" || failed=1
  "$replay" h100-inference "$board" "$gpus" "$@" || failed=1
  REPLAY_DRIVER=595.71.05 REPLAY_CUDA=13.2 "$replay" driver-bump "$board" "$gpus" "$@" || failed=1
done 3<<'MACHINES'
h100-pcie 1
h100-pcie 2
h100-sxm 8
MACHINES
exit "$failed"
