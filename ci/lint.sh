#!/usr/bin/env bash
# Checks the code: format, the modules' layering, shell scripts, then clang-tidy. Usage: lint.sh BUILD_DIR [FILE...]
set -euo pipefail
cd "$(dirname "$0")/.."
export build=$1
shift
export passed=${AICR_HARNESS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/aicr-harness}/tidy

# Most of clang-tidy's time goes on library headers, so the sources of a folder are checked as one.
# A batch is not checked again while it and the rules stay the same.
tidy() {
  local inputs stamp output source arguments=(-p "$build" --quiet --extra-arg=-w)
  mapfile -t inputs < <(g++ -std=c++20 -I. -MM "$@" | grep -oE '[^ ]+\.(cpp|h)\b' | sort -u)
  stamp=$passed/$(cat .clang-tidy "${inputs[@]}" | sha256sum | cut -c1-32)
  if [[ -e $stamp ]]; then return; fi
  for source in "${@:2}"; do arguments+=("--extra-arg=-include$PWD/$source"); done
  if ! output=$(clang-tidy-16 "${arguments[@]}" "$1" 2>&1); then
    echo "$output"
    return 1
  fi
  touch "$stamp"
}
export -f tidy

# One line for each folder, largest first. The small folders of tests go together.
batches() {
  printf '%s\n' "$@" | grep '\.cpp$' | awk '
    { folder = $0; sub(/\/[^\/]*$/, "", folder) }
    /_test\.cpp$/ { folder = "tests " int(tests / 12); tests++ }
    { files[folder] = files[folder] " " $0; count[folder]++ }
    END { for (folder in files) print count[folder] files[folder] }' | sort -rn | cut -d' ' -f2-
}

if (($#)); then
  sources=("$@")
else
  mapfile -t sources < <(find harness simulators tests -name '*.cpp' -o -name '*.h' | sort)
fi
clang-format-16 --dry-run --Werror "${sources[@]}"
ci/check-layers.sh
grep -rlE --exclude='*.tmpl' --exclude='*.cpp' '^#!.*\b(ba)?sh$' .ci ci fixtures harness simulators tests | xargs shellcheck
mkdir -p "$passed"
# shellcheck disable=SC2016  # $@ is for the inner shell.
batches "${sources[@]}" | xargs -P "$(nproc)" -L 1 bash -c 'tidy "$@"' tidy
echo "lint: ${#sources[@]} files are clean"
