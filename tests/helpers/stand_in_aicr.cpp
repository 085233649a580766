#include "tests/helpers/stand_in_aicr.h"

#include <fmt/format.h>

namespace aicr::test {

void StandInAicr::SetUp() {
  fs::copy(path("recipes"), path("built-in"), fs::copy_options::recursive);
  build("");
}

void StandInAicr::build(std::string_view before, std::string_view after) const {
  constexpr std::string_view script = R"(#!/usr/bin/env bash
set -e
exec 3>&1
cd {root}
echo "$*" >>calls.log
if [[ $2 == list ]]; then echo '[{{"name": "eks"}}, {{"name": "eks-training"}}]'; exit; fi
tree=built-in
{before}
# aicr's last line is its error.
said=$({harness} "$@" --recipes "$tree" 2>&1 >&3) || {{
  status=$?
  echo "[cli] command failed: error=${{said//$'\n'/ }} exitCode=$status" >&2
  exit $status
}}
[[ $1 == bundle && $2 != --help ]] || exit 0
out=$5
{after}
)";
  const std::string text =
      fmt::format(script, fmt::arg("root", shell_quote(root().string())), fmt::arg("before", before),
                  fmt::arg("harness", shell_quote(harness_binary().string())), fmt::arg("after", after));
  write_file(path("aicr"), text, Access::executable);
}

process::Result StandInAicr::with_aicr(const std::string& line) const {
  return harness(split_words(line + " --aicr ./aicr"));
}

process::Result StandInAicr::with_aicr_bin(const std::string& line) const {
  return process::run(
      {harness_binary(), split_words(line), {{"AICR_BIN", "./aicr"}, {"AICR_HARNESS_CACHE", path("cache")}}, root()});
}

Strings StandInAicr::take_calls() const {
  Strings calls = is_file(path("calls.log")) ? split_lines(read("calls.log")) : Strings();
  fs::remove(path("calls.log"));
  return calls;
}

}  // namespace aicr::test
