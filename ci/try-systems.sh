#!/usr/bin/env bash
# Tries the last commit on another system, as a newcomer would. Usage: try-systems.sh SYSTEM [COMMAND...]
# SYSTEM is conda-forge, or a Debian release such as bookworm or trixie. That needs root, and starts with nothing but
# git and make in build-SYSTEM/, which is kept for the next call. The default command is `make qualify test`.
set -euo pipefail
cd "$(dirname "$0")/.."
system=$1
shift
(($#)) || set -- make qualify test
if [[ $system == conda-forge ]]; then
  [[ $1 == make ]] || { echo "only make can be tried from conda-forge" >&2 && exit 2; }
  exec ci/conda.sh "${@:2}"
fi

root=$PWD/build-$system
if [[ ! -e $root/.complete ]]; then
  ci/install-packages.sh systems
  debootstrap --variant=minbase --include=git,make "$system" "$root" ${MIRROR:+"$MIRROR"}
  # An installed Debian has the security updates too.
  read -r _ archive _ <"$root/etc/apt/sources.list"
  echo "deb ${archive%/}-security $system-security main" >>"$root/etc/apt/sources.list"
  # The root shares this system's network, so its packages start no service.
  install /dev/stdin "$root/usr/sbin/policy-rc.d" <<<$'#!/bin/sh\nexit 101'
  echo "127.0.0.1 localhost $HOSTNAME" >"$root/etc/hosts"
  # It downloads from where this system does, so it trusts the same authorities.
  if [[ -d /usr/local/share/ca-certificates ]]; then cp -r /usr/local/share/ca-certificates "$root/usr/local/share"; fi
  git init --quiet --initial-branch=main "$root/src"
  touch "$root/.complete"
fi
git -C "$root/src" fetch --quiet --update-shallow "$PWD" HEAD
git -C "$root/src" reset --quiet --hard FETCH_HEAD

variables=(HOME=/root PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin)
for name in TERM http_proxy https_proxy no_proxy GOPROXY AICR_HARNESS_MIRROR; do
  [[ ! -v $name ]] || variables+=("$name=${!name}")
done

# In a mount namespace of its own, so that nothing stays mounted. Under chroot the live lane's sandbox could not start.
# shellcheck disable=SC2016  # The variables are the inner shell's.
exec unshare --mount env --ignore-environment "${variables[@]}" bash -euc '
  mount --bind "$0" "$0"
  cd "$0"
  for folder in proc sys dev; do mount --rbind "/$folder" "$folder"; done
  pivot_root . mnt
  hash -r
  umount --lazy /mnt
  cd /src
  exec "$@"
' "$root" "$@"
