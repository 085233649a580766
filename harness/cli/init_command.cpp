// init: the one file that adopts the harness.
#include <fmt/format.h>

#include "harness/cli/command.h"
#include "harness/cli/output.h"
#include "harness/support/base/builtin.h"

namespace aicr::cli {
namespace {

Exit run_init(const Invocation& invocation) {
  const fs::path path = (invocation.tree().project() / ".github/workflows/aicr-harness.yaml").lexically_normal();
  if (fs::exists(fs::symlink_status(path))) {
    print_text(fmt::format("kept {}; delete it to have it written again\n", path.string()));
    return Exit::passed;
  }
  const std::string commit = AICR_HARNESS_COMMIT;
  const std::string workflow =
      replace_all(builtin_source("ci/check.yaml")->text, "HARNESS_COMMIT", commit.empty() ? "main" : commit);
  write_file(path, tree::licence_header(invocation.tree()) + workflow);
  print_text(
      fmt::format("wrote {}\n\nSee that HARNESS_REPOSITORY in it names your copy of the harness{}, and commit it.\n"
                  "`{}` judges a change here. Set AICR_BIN to the aicr that this checkout builds, for its answers.\n",
                  path.string(), commit.empty() ? ", pin HARNESS_REF to the commit of this build" : "",
                  invocation.next_step("check")));
  return Exit::passed;
}

}  // namespace

Commands init_commands() {
  return {{"init", "Write the GitHub workflow that runs `check` on each pull request", run_init, {}, {"text"}}};
}

}  // namespace aicr::cli
