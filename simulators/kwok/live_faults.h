// Waits for a live cluster's controllers, and says what is wrong with them. Each throws Error if the cluster fails.
#pragma once

#include "simulators/kwok/live_cluster.h"

namespace aicr::kwok {

// By the judged component whose run has shown them.
using LiveFaults = std::map<std::string, kube::ObjectFindings>;

// Returns once each judged component has settled, has come to a standstill, or has used up its patience.
// `stopped` are the releases that did not go in. What they would have brought is not waited for.
LiveFaults settle(LiveCluster& cluster, const LiveStack& live, const kube::ObjectFindings& stopped);

// Gives the controllers of those that have no error their first pieces of work. Returns what was done, by component.
std::map<std::string, Strings> give_work(LiveCluster& cluster, const LiveStack& live, LiveFaults& faults);

// Those of the requests so far: what RBAC still denies, and what a webhook has refused.
void add_turned_away(LiveCluster& cluster, const LiveStack& live, LiveFaults& faults);

// What the status of a custom resource says is wrong; empty if it says nothing of the kind.
std::string failure_in(const Value& status);
// Where `real` lacks something of `expected`; empty if it has it all.
std::string departure_from(const Value& expected, const Value& real, const std::string& path);

bool is_error(const kube::ObjectFinding& fault);

}  // namespace aicr::kwok
