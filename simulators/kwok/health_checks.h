// The components' health checks, run against a settled install. Pure.
#pragma once

#include "harness/kube/health/health.h"
#include "simulators/kwok/bring_up.h"

namespace aicr::kwok {

// Of all its components together. `placements` has the node of each bound pod.
health::Outcome run_health_checks(const Stack& stack, const SettledCluster& settled,
                                  const operators::Placements& placements);

}  // namespace aicr::kwok
