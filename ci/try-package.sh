#!/usr/bin/env bash
# Unpacks the Debian package and uses it as a newcomer would, in a checkout that holds nothing but a recipe tree.
# Usage: try-package.sh BUILD_DIR
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

dpkg-deb --extract "$1"/aicr-harness_*.deb "$work/root"
for file in man/man1/aicr-harness.1 zsh/vendor-completions/_aicr-harness aicr-harness/profiles/eks/h100.yaml \
  aicr-harness/stages/stages.yaml aicr-harness/scenarios/kwok/default.yaml; do
  test -s "$work/root/usr/share/$file"
done
shellcheck "$work/root/usr/share/bash-completion/completions/aicr-harness"

export PATH=$work/root/usr/bin:$PATH
mkdir "$work/checkout"
cp -r "$source/recipes" "$work/checkout"
cd "$work/checkout"
aicr-harness --version
aicr-harness init
aicr-harness doctor --install
aicr-harness golden update
# Without stand-ins it would pull the real charts, which needs the network.
mkdir fixtures
cp -r "$source/fixtures/charts" fixtures
aicr-harness kwok test h100-eks-training
aicr-harness qualify --html report.html
test -s report.html
echo "the package works"
