// Whether a real operator has made what its model says.
#pragma once

#include "simulators/kwok/live_cluster.h"

namespace aicr::kwok {

struct ModelComparison {
  kube::ObjectFindings differences{};
  // For each model that was compared: what operators/agreements.yaml would say of it, and whether it `agrees`.
  Values pins{};
};

// The component has settled. `status_differences` are those that its settling has shown.
ModelComparison compare_with_models(LiveCluster& cluster, const LiveStack& live, const LiveComponent& component,
                                    const kube::ObjectFindings& status_differences);

// What decides where a workload's pods go, and what they run. Equal workloads give equal values.
Value outline_of(const Value& workload);

}  // namespace aicr::kwok
