#!/usr/bin/env bash
# Gets the tools that the tests need, runs the tests whose tools are there, and says which it left out.
# With WHOLE=1 it fails if any is left out or skipped. Usage: test.sh BUILD_DIR [flags of ctest]
set -euo pipefail
build=$(realpath "$1")
shift

# A pattern for the names of the tests that need a tool.
tests_that_need() {
  case $1 in
    chromium) echo InBrowser ;;
    docker-registry) echo 'OnClusterLive|WithRegistry' ;;
    crane | bwrap | sandbox) echo OnClusterLive ;;
    helm3) echo WithRegistry ;;
    kind) echo 'OnCluster|^GpuRun' ;;
    helm)
      printf '%s|' OnCluster WithRegistry Charts ^Adoption ^BringUp ^CheckCommand ^DerivedFloor ^DiffStory ^ForGitHub
      echo '^FurtherBundles|^GpuRun|^InstallOrder|^ProjectRules|^Properties'
      ;;
    *) echo OnCluster ;;
  esac
}

how_to_get() {
  case $1 in
    chromium) echo "run ci/install-packages.sh browser" ;;
    docker-registry) echo "run ci/install-packages.sh registry, which starts Debian's registry as a service" ;;
    bwrap) echo "install bubblewrap 0.11 or later, or put micromamba on PATH" ;;
    sandbox) echo "see what aicr-harness doctor says" ;;
    *) echo "let this machine reach the tools' releases, or set AICR_HARNESS_MIRROR, or put micromamba on PATH" ;;
  esac
}

count_tests() { ctest --test-dir "$build" --show-only "$@" | sed -n 's/^Total Tests: //p'; }

report_lacking() {
  local -A tools_by_advice
  local tool advice
  for tool in "${lacking[@]}"; do tools_by_advice[$(how_to_get "$tool")]+=", $tool"; done
  printf '\nLeft out %s of %s tests, for want of:\n' "$(count_tests -R "$left_out")" "$(count_tests)"
  for advice in "${!tools_by_advice[@]}"; do echo "  ${tools_by_advice[$advice]#, }: $advice"; done | sort
}

not_installed=$("$build/aicr-unit-tests" --get-tools)
read -ra lacking <<<"${not_installed//$'\n'/ }"
for program in chromium docker-registry; do
  command -v "$program" >/dev/null || lacking+=("$program")
done

left_out='^$'
for tool in "${lacking[@]}"; do left_out+="|$(tests_that_need "$tool")"; done
if ((${#lacking[@]})); then
  trap report_lacking EXIT
  [[ -z ${WHOLE:-} ]] || exit 3
fi

ctest --test-dir "$build" --output-on-failure --no-tests=error --progress --output-junit "$build/tests.xml" \
  -E "$left_out" "$@"
if [[ -n ${WHOLE:-} ]] && grep -E '<testcase .* status="(notrun|disabled)"' "$build/tests.xml"; then
  echo "These tests did not run." >&2
  exit 3
fi
