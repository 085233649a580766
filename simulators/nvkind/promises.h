// What the operators' models promise of an install, held against a real cluster.
#pragma once

#include "harness/kube/operators/effects.h"

namespace aicr::nvkind {

// A real cluster at one moment.
struct ClusterView {
  Values nodes{};
  Values workloads{};  // Those of the bundle, and of its operators.
  Values pods{};
};

// The simulation of an install, from nodes as they were before it.
operators::Effects simulate(const operators::Models& models, const std::vector<operators::ReleaseObject>& installed,
                            const operators::Machines& bare);

// A pod of a DaemonSet that an operator is to run on a GPU node.
struct Promise {
  const operators::Made* operand;
  std::string node;
};
std::vector<Promise> promises_of(const operators::Effects& effects, const Strings& gpu_nodes);
// Continues "DaemonSet x/y"; empty if the promise is kept.
std::string why_not_kept(const Promise& promise, const ClusterView& cluster);

// One sentence each, sorted.
Strings differences_between(const operators::Effects& effects, const std::vector<operators::ReleaseObject>& installed,
                            const ClusterView& cluster);

}  // namespace aicr::nvkind
