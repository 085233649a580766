// How an upgrade has changed a cluster, beyond what its charts' renders show. Pure.
#pragma once

#include "harness/kube/cluster/node.h"
#include "harness/kube/operators/effects.h"

namespace aicr::kwok {

// A settled cluster. Each object has the component that installs it, or whose operator makes it.
struct ClusterState {
  std::vector<operators::ReleaseObject> installed{};
  std::vector<operators::ReleaseObject> made{};  // By real operators, and by the models of the others.
};

// What was made anew, which DaemonSets restart on GPU nodes, and how the things that operators make differ.
// Each restart is put down to the component whose pin has `moved`.
kube::ObjectFindings changes_between(const ClusterState& before, const ClusterState& after, const std::string& moved,
                                     const cluster::Nodes& nodes);

}  // namespace aicr::kwok
