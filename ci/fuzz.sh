#!/usr/bin/env bash
# Fuzzes each parser, starting from its inputs in fixtures/fuzz. Usage: fuzz.sh BUILD_DIR SECONDS [TARGET...]
# An input that fails is left in BUILD_DIR; mend the cause and add it to fixtures/fuzz, which the tests replay.
set -euo pipefail
cd "$(dirname "$0")/.."
build=$1 seconds=$2
shift 2
(($#)) || set -- fixtures/fuzz/*

status=0
for target in "${@##*/}"; do
  mkdir -p "$build/corpus/$target"
  if AICR_FUZZ_TARGET=$target "$build/aicr-fuzz" -max_total_time="$seconds" -timeout=25 -max_len=4096 \
    -artifact_prefix="$build/$target-" "$build/corpus/$target" "fixtures/fuzz/$target" 2>"$build/$target.log"; then
    echo "$target: $(tail -1 "$build/$target.log")"
  else
    echo "$target: failed; see $build/$target.log" >&2
    status=1
  fi
done
exit "$status"
