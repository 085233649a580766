// Whether every pod is where it belongs, decided from one snapshot. Pure.
#pragma once

#include <string>
#include <vector>

#include "harness/kube/cluster/placer.h"

namespace aicr::cluster {

// The scheduler's reason, less its remarks that preemption would not help.
std::string brief_reason(const std::string& reason);

// "nvidia.com/gpu=present:NoSchedule".
std::string taint_text(const Value& taint);

// Its entry under `everyNode` in data/placement.yaml; absent if it has none.
Value every_node_entry(const Workload& workload);

kube::ObjectFindings judge(const Workload& workload, kube::Belongs belongs, const Outcome& outcome, const Nodes& nodes);

}  // namespace aicr::cluster
