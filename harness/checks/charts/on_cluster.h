// The chart check that needs a real API server.
#pragma once

#include "harness/checks/charts/examination.h"
#include "harness/kube/cluster/cluster.h"

namespace aicr::charts {

// Submits each distinct object as a strict dry run, with its recipe's own copy of its CRD installed.
// Throws Error (could not run) if the cluster fails.
Examination dry_run(const InstalledTree& installed, const cluster::Provider& clusters);

}  // namespace aicr::charts
