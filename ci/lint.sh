#!/usr/bin/env bash
# Checks the code: format, the modules' layering, shell scripts, then clang-tidy. Usage: lint.sh BUILD_DIR [FILE...]
set -euo pipefail
cd "$(dirname "$0")/.."
export build=$1
shift
export passed=${AICR_HARNESS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/aicr-harness}/tidy

# A source is not checked again while it, the project's headers that it includes, and the rules stay the same.
tidy() {
  local inputs stamp
  mapfile -t inputs < <(g++ -std=c++20 -I. -MM "$1" | grep -oE '[^ ]+\.(cpp|h)\b')
  stamp=$passed/$(cat .clang-tidy "${inputs[@]}" | sha256sum | cut -c1-32)
  if [[ -e $stamp ]]; then return; fi
  clang-tidy-16 -p "$build" --quiet --extra-arg=-Wno-unknown-warning-option --extra-arg=-w "$1" 2>/dev/null && touch "$stamp"
}
export -f tidy

if (($#)); then
  sources=("$@")
else
  mapfile -t sources < <(find harness simulators tests -name '*.cpp' -o -name '*.h' | sort)
fi
clang-format-16 --dry-run --Werror "${sources[@]}"
ci/check-layers.sh
grep -rlE --exclude='*.tmpl' --exclude='*.cpp' '^#!.*\b(ba)?sh$' .ci ci fixtures harness simulators tests | xargs shellcheck
mkdir -p "$passed"
# shellcheck disable=SC2016  # $0 is for the inner shell.
printf '%s\n' "${sources[@]}" | grep '\.cpp$' | xargs -P "$(nproc)" -n 1 bash -c 'tidy "$0"'
echo "lint: ${#sources[@]} files are clean"
