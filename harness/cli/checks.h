// The checks that `check`, `qualify` and `baseline update` run. Each is defined beside its own command.
#pragma once

#include "harness/checks/charts/results.h"
#include "harness/cli/checking.h"
#include "harness/install/reached.h"

namespace aicr::cli {

Flag profiles_flag();
Flag images_flag();
// With one workspace for both sides, the pairs give the charts. All arguments must outlive it.
charts::UpgradeSimulator upgrade_simulator(const Invocation& invocation, const install::Workspace& before,
                                           const install::Workspace& after);

verdict::Result check_lint(const Invocation& invocation, const install::Workspace& workspace);
// Without its guesses about those charts that `check_charts` can render.
verdict::Result check_lint_beside_charts(const Invocation& invocation, const install::Workspace& workspace);
// Asks no server, and leaves pins that shadow the registry to lint.
verdict::Result check_pins(const Invocation& invocation, const install::Workspace& workspace);
verdict::Result check_catalog(const Invocation& invocation, const install::Workspace& workspace);
// Installs and pulls nothing, and starts no cluster.
verdict::Result check_charts(const Invocation& invocation, const install::Workspace& workspace);
// The same, but only the values of the `tried` components are tried out, and further flags on the `varied` ones.
CheckFunction check_charts_of(const Strings& tried, const std::optional<Strings>& varied);
// What an upgrade from the checker's base would break. It is all new, so no other tree is asked.
verdict::Verdict check_upgrades(const Checker& checker, bool required, const charts::UpgradeSimulator& simulator = {});
// From the files that --kwok-results names, else from the evidence on this machine. Starts no cluster.
verdict::Result check_kwok_results(const Invocation& invocation, const install::Workspace& workspace);
// Runs every recipe on simulated clusters, and stores the evidence.
verdict::Result run_kwok_on_all(const Invocation& invocation, const install::Workspace& workspace);
// Those that a change reaches, where a cluster would see a difference.
verdict::Result run_kwok_on_change(const Invocation& invocation, const install::Workspace& before,
                                   const install::Workspace& after, const install::Reached& reached);
// Runs, in another tree, what `result` is to be compared with. Both arguments must outlive it.
CheckFunction kwok_counterparts_of(const install::Workspace& workspace, const verdict::Result& result);
// Those of the project that a simulation reads.
std::vector<fs::path> kwok_folders(const Invocation& invocation);
// Judges each GPU scenario by its latest run on hardware of the bundle that the tree renders now. Starts no tool.
verdict::Result check_gpu_runs(const Invocation& invocation, const install::Workspace& workspace);

}  // namespace aicr::cli
