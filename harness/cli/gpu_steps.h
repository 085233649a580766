// What other commands take from the GPU commands.
#pragma once

#include "harness/catalog/catalog.h"
#include "harness/cli/command.h"
#include "harness/report/check.h"

namespace aicr::cli {

// --results and --scenarios.
Flags gpu_results_flags();

// Judges each GPU scenario by its latest run on hardware of the bundle that the tree renders now. Skipped unless
// one such run failed or every scenario has one that qualifies. Starts no tool.
report::Check check_gpu_runs(const Invocation& invocation, const catalog::Catalog& catalog);

}  // namespace aicr::cli
