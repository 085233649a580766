// What other commands take from the chart checks. None of it installs or pulls anything, or starts a cluster.
#pragma once

#include "harness/cli/command.h"
#include "harness/report/check.h"
#include "harness/resolve/matrix.h"

namespace aicr::cli {

// --charts.
Flag charts_flag();

// Skipped, with the reason, without helm or if a chart is not at hand and the others show no error.
// Reads --charts, --policy and --all where the command has them.
report::Check check_charts(const Invocation& invocation, const catalog::Catalog& catalog,
                           const resolve::Matrix& matrix);

}  // namespace aicr::cli
