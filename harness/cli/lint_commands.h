// Lint as one check among others.
#pragma once

#include "harness/cli/command.h"
#include "harness/report/check.h"

namespace aicr::cli {

// --policy, --baseline and --strict.
Flags lint_flags();
// Needs no loaded catalog: a tree that does not load is a failed check. Throws Error for a bad policy or baseline.
report::Check check_lint(const Invocation& invocation);

}  // namespace aicr::cli
