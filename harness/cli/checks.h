// The checks that `qualify` and `baseline update` run. Each is defined beside its own command.
#pragma once

#include "harness/cli/checking.h"

namespace aicr::cli {

Flag profiles_flag();

verdict::Result check_lint(const Invocation& invocation, const install::Workspace& workspace);
// Without its guesses about those charts that `check_charts` can render.
verdict::Result check_lint_beside_charts(const Invocation& invocation, const install::Workspace& workspace);
// Asks no server, and leaves pins that shadow the registry to lint.
verdict::Result check_pins(const Invocation& invocation, const install::Workspace& workspace);
verdict::Result check_catalog(const Invocation& invocation, const install::Workspace& workspace);
// Installs and pulls nothing, and starts no cluster.
verdict::Result check_charts(const Invocation& invocation, const install::Workspace& workspace);
// From the files that --kwok-results names, else from the evidence on this machine. Starts no cluster.
verdict::Result check_kwok_results(const Invocation& invocation, const install::Workspace& workspace);
// Runs every recipe on simulated clusters, and stores the evidence.
verdict::Result run_kwok_on_all(const Invocation& invocation, const install::Workspace& workspace);
// Judges each GPU scenario by its latest run on hardware of the bundle that the tree renders now. Starts no tool.
verdict::Result check_gpu_runs(const Invocation& invocation, const install::Workspace& workspace);

}  // namespace aicr::cli
