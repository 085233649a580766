// From bare nodes to a settled install: pods are placed, operators act where their pods landed, and so on.
#pragma once

#include "simulators/kwok/stack.h"

namespace aicr::kwok {

// A stack at the point where its operators have nothing more to do.
struct SettledCluster {
  operators::Effects effects{};
  // Its nodes, and the workloads of the bundle and of its operators. Trial pods stand for users' jobs.
  cluster::SchedulingRequest request{};
  cluster::Observation observation{};

  // Null if no operator makes the workload of this id.
  const operators::Made* made(const std::string& id) const;
  // The set, then the trial pods.
  std::vector<cluster::Workload> workloads() const;
};

bool has_default_scheduler(const cluster::Workload& workload);

operators::Placements placements_in(const cluster::Observation& observation);

// `bundled` are the bundle's own workloads. The observation is left empty.
SettledCluster cluster_of(const Stack& stack, const std::vector<cluster::Workload>& bundled,
                          operators::Effects effects);

// Pods run where `known` says. Those of a workload that it lacks run where their own rules allow.
operators::Effects settle_with(const Stack& stack, const operators::Machines& bare, const operators::Placements& known);

// With the GPU nodes tainted, and each pod where its own rules say.
const operators::Effects& expected_effects(const Stack& stack);

// The install with the GPU nodes tainted, and its pods where a scheduler has put them. Its observation is empty.
SettledCluster cluster_seen(const Stack& stack, const operators::Placements& placements);

// Ends once the effects follow from what `place` showed for those very effects. It starts from where pods are expected,
// so a sound install takes one question. Throws Error if it never settles.
SettledCluster bring_up(const Stack& stack, const std::vector<cluster::Workload>& bundled,
                        const operators::Machines& bare, const cluster::Placer& place);

}  // namespace aicr::kwok
