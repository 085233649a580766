// A cluster without processes. It binds each pod to a node that the pod's own rules allow.
#pragma once

#include "harness/kube/cluster/placer.h"

namespace aicr::test {

struct FakeCluster {
  std::map<std::string, std::string> refusals{};       // The API server's, by workload id.
  std::map<std::string, std::string> unschedulable{};  // The scheduler's reason, by workload id.
  std::vector<cluster::SchedulingRequest> asked{};

  cluster::Placer placer() {
    return [this](const cluster::SchedulingRequest& request) {
      asked.push_back(request);
      cluster::Observation observation;
      for (const auto* workloads : {&request.set.workloads, &request.trial_pods}) {
        for (const cluster::Workload& workload : *workloads) observation[workload.id()] = outcome_of(workload, request);
      }
      return observation;
    };
  }

  cluster::Outcome outcome_of(const cluster::Workload& workload, const cluster::SchedulingRequest& request) const {
    if (refusals.contains(workload.id())) return {{}, refusals.at(workload.id())};
    cluster::Outcome outcome = cluster::predict(workload, request.nodes, {.support = &request.set.support});
    if (!unschedulable.contains(workload.id())) return outcome;
    for (cluster::Pod& pod : outcome.pods) {
      pod.node.clear();
      pod.unschedulable = unschedulable.at(workload.id());
    }
    return outcome;
  }
};

}  // namespace aicr::test
