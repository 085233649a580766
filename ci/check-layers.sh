#!/usr/bin/env bash
# Fails if a module includes one that its CMakeLists.txt does not lead to, if modules use each other, or if a module
# uses one of a later group.
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"
groups=(support recipe kube verdict install change versions checks simulators report cli)

declare -A uses folder rank
while read -r list; do
  module=$(basename "$(dirname "$list")")
  folder[$module]=$(dirname "$list")
  uses[$module]=$(tr '\n' ' ' <"$list" | grep -oP 'aicr_module\([^)]*' | grep -oP '\baicr_\K(?!module)\w+' | xargs || true)
  for i in "${!groups[@]}"; do
    [[ /${folder[$module]}/ != */"${groups[i]}"/* ]] || rank[$module]=$i
  done
done < <(find harness simulators -name CMakeLists.txt 2>/dev/null)

status=0
for module in "${!uses[@]}"; do
  [[ $module != cli ]] || continue
  read -ra reachable <<<"${uses[$module]}"
  for used in "${reachable[@]}"; do
    ((${rank[$used]:-0} > ${rank[$module]:-0})) || continue
    echo "${folder[$module]} uses ${folder[$used]}, which is of a later group; move the code that needs it" >&2
    status=1
  done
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
  done < <(grep -rnosP '^#include "(harness|simulators)/(\w+/)?\K\w+(?=/[\w.]+")' "${folder[$module]}")
done
for module in "${!folder[@]}"; do
  while IFS=: read -r file line data; do
    for i in "${!groups[@]}"; do
      if [[ /$data != */"${groups[i]}"/* ]] || ((i <= ${rank[$module]:-0})); then continue; fi
      echo "$file:$line: $module reads $data, which is of a later group; move the file" >&2
      status=1
    done
  done < <(grep -rnosP '(read_builtin|builtin_source|builtin_sources_under)\("\K(harness|simulators)/[^"]+' "${folder[$module]}")
done
exit "$status"
