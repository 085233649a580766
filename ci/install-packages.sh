#!/usr/bin/env bash
# Installs what the given groups of packages.txt lack on this system, as root or with sudo, or says how to.
# Usage: install-packages.sh GROUP...
set -euo pipefail
here=$(dirname "$0")
groups=" $* "

has() {
  case $1 in
    '<'*)
      local flags
      read -ra flags <<<"${CPPFLAGS:-}"
      printf '#if !__has_include(%s)\n#error\n#endif\n' "$1" | "${CXX:-c++}" "${flags[@]}" -E -x c++ - &>/dev/null
      ;;
    /*) [[ -e $1 ]] ;;
    *) command -v "$1" >/dev/null ;;
  esac
}

# Fills `missing` with what the groups in $1 lack, and `choices` with the packages that would bring each.
find_missing() {
  missing=() choices=()
  local group sign packages
  while read -r group sign packages _; do
    if [[ $1 != *" $group "* ]] || has "$sign"; then continue; fi
    missing+=("$sign")
    choices+=("$packages")
  done <"$here/packages.txt"
}

first_offered() {
  local package
  for package in ${1//|/ }; do
    if LC_ALL=C apt-cache policy "$package" | grep 'Candidate: [0-9]' >/dev/null; then
      echo "$package"
      return
    fi
  done
}

give_up() {
  echo "This system lacks: ${missing[*]}" >&2
  [[ -z $1 ]] || printf '\nTo install them:  %s\n' "$1" >&2
  [[ $groups != *" build "* ]] || printf '\nWith micromamba, this builds without root:  %s/conda.sh\n' "$here" >&2
  exit 3
}

find_missing "$groups"
((${#missing[@]})) || exit 0
if ! command -v apt-get >/dev/null; then give_up ""; fi
as_root=()
if ((EUID != 0)); then
  as_root=(sudo)
  command -v sudo >/dev/null || give_up "run \`$0 $*\` as root"
fi
echo "Installing with ${as_root[*]/%/ }apt-get what this system lacks: ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq || give_up "run \`$0 $*\` as root, with apt's sources in reach"

find_missing "$groups extra "
packages=()
for choice in "${choices[@]}"; do
  package=$(first_offered "$choice")
  [[ -z $package ]] || packages+=("$package")
done
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >&2
find_missing "$groups"
((${#missing[@]} == 0)) || give_up ""
