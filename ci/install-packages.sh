#!/usr/bin/env bash
# Installs the missing packages of the given groups in packages.txt, or prints the command that would.
set -euo pipefail

wanted=()
while read -r group names; do
  read -ra packages <<<"$names"
  if [[ " $* " == *" $group "* ]]; then wanted+=("${packages[@]}"); fi
done <"$(dirname "$0")/packages.txt"

if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian; the build needs the equivalents of: ${wanted[*]}" >&2
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then missing+=("$package"); fi
done
((${#missing[@]})) || exit 0

if ((EUID != 0)); then
  printf 'Some packages are missing. Run this, then try again:\n\n' >&2
  printf "  sudo sh -c 'apt-get update && apt-get install -y --no-install-recommends %s'\n\n" "${missing[*]}" >&2
  exit 3
fi
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
