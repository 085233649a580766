// The chart checks that need a real API server. Each throws Error (could not run) if the cluster fails.
#pragma once

#include "harness/checks/charts/upgrade.h"
#include "harness/kube/cluster/cluster.h"
#include "harness/support/tools/tools.h"

namespace aicr::charts {

// Submits each distinct object as a strict dry run, with its recipe's own copy of its CRD installed.
Examination dry_run(const InstalledTree& installed, const cluster::Provider& clusters);

// Installs the old chart with helm, upgrades to the new one and rolls back. Hook Jobs complete without running, so the
// new chart's crds/ are applied before the upgrade, as such a Job or an operator would. Empty if all three steps pass.
Findings simulate_upgrade(const Pair& pair, const cluster::Provider& clusters, const fs::path& helm,
                          const tools::Log& log);

}  // namespace aicr::charts
