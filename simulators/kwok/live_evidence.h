// What a live run has shown, as evidence that names no file, and the findings that it gives in the tree as it stands.
//
// Evidence has the lists `problems`, `health`, `pins`, `work`, `ran` and `exempted`, and the maps `modelled` and
// `placements`.
#pragma once

#include "simulators/kwok/live_faults.h"

namespace aicr::kwok {

// For each judged component, once the releases are in but for `stopped`: settles it, gives it work, compares it with
// its models and runs its health checks.
std::map<std::string, Value> observe_components(LiveCluster& cluster, const LiveStack& live,
                                                const kube::ObjectFindings& stopped);

// Each list without repeats.
Value merged_evidence(const Values& parts);
// Says what the plan leaves to the models.
Value evidence_of_plan(const LivePlan& plan);

Findings live_findings(const Stack& stack, const Value& evidence);
// What ran, and what was modelled, in a few lines.
Strings live_basis(const Value& evidence);

}  // namespace aicr::kwok
