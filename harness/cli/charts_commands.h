// What other commands take from the chart checks.
#pragma once

#include "harness/checks/charts/chart_images.h"
#include "harness/cli/command.h"
#include "harness/report/document.h"

namespace aicr::cli {

// --charts.
Flag charts_flag();
// `charts upgrade` for each pin that differs, or why it could not be run; empty if none differs.
// Charts are pulled only if --charts is given.
report::Document chart_upgrades(const Invocation& invocation, const resolve::Matrix& before,
                                const install::Workspace& after);

using charts::ChartImages;
// Of the named `recipes`, or of all. Throws Error if one of their charts cannot be had or does not render.
ChartImages chart_images(const install::Workspace& workspace, const Strings& recipes = {});

}  // namespace aicr::cli
