#!/usr/bin/env bash
# Builds and tries the checked-in sources on other systems. Usage: try-systems.sh SYSTEM [TARGET...]
# SYSTEM is conda-forge, or a Debian release such as trixie, which needs root. The targets are qualify and test.
set -euo pipefail
cd "$(dirname "$0")/.."
system=$1
shift
(($#)) || set -- qualify test
if [[ $system == conda-forge ]]; then exec ci/conda.sh "$@"; fi

root=$PWD/build-$system
if [[ ! -e $root/.complete ]]; then
  ci/install-packages.sh systems
  debootstrap --variant=minbase --include=make,ca-certificates "$system" "$root" ${MIRROR:+"$MIRROR"}
  touch "$root/.complete"
fi

# The root downloads from where this system does, so it trusts the same authorities.
cp -r /usr/local/share/ca-certificates "$root/usr/local/share"
chroot "$root" update-ca-certificates >/dev/null

mkdir -p "$root/src"
git ls-files -z | tar --create --null --files-from - | tar --extract --directory "$root/src"

# The cluster tools take minutes to get, and conda-forge's programs run only where they were installed.
tools=${AICR_HARNESS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/aicr-harness}/tools
mkdir -p "$tools" "$root$tools"
if micromamba=$(command -v micromamba); then cp "$micromamba" "$root/usr/local/bin"; fi

# In a mount namespace of its own, so that nothing stays mounted.
# shellcheck disable=SC2016  # The variables are the inner shell's.
unshare --mount bash -euc '
  root=$1 tools=$2
  shift 2
  mount --rbind /proc "$root/proc"
  mount --rbind /dev "$root/dev"
  mount --bind "$tools" "$root$tools"
  AICR_HARNESS_CACHE=${tools%/tools} exec chroot "$root" make --directory /src "$@"
' bash "$root" "$tools" "$@"
