#!/usr/bin/env bash
# Fails if a module includes one that its CMakeLists.txt does not lead to, or if modules use each other.
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"

declare -A uses
for list in harness/*/CMakeLists.txt simulators/*/CMakeLists.txt; do
  [[ -f $list ]] || continue
  uses[$(basename "$(dirname "$list")")]=$(tr '\n' ' ' <"$list" | grep -oP 'aicr_module\([^)]*' | grep -oP '\baicr_\K(?!module)\w+' | xargs || true)
done

status=0
for module in "${!uses[@]}"; do
  [[ $module != cli ]] || continue
  read -ra reachable <<<"${uses[$module]}"
  for ((i = 0; i < ${#reachable[@]}; i++)); do
    for next in ${uses[${reachable[i]}]:-}; do
      [[ " ${reachable[*]} " == *" $next "* ]] || reachable+=("$next")
    done
  done
  if [[ " ${reachable[*]} " == *" $module "* ]]; then
    echo "$module uses itself through other modules; break the loop" >&2
    status=1
  fi
  while IFS=: read -r file line included; do
    [[ " $module ${reachable[*]} " != *" $included "* ]] || continue
    echo "$file:$line: $module includes $included, which is not below it; move the code, or add it to USES" >&2
    status=1
  done < <(grep -rnosP '^#include "(harness|simulators)/\K\w+' "harness/$module" "simulators/$module")
done
exit "$status"
