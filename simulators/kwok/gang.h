// Gangs that a queueing scheduler places: their fields, and that scheduler itself where its program is given.
#pragma once

#include "simulators/kwok/simulation.h"

namespace aicr::kwok {

struct Gangs {
  std::vector<cluster::Workload> workloads{};
  Values objects{};
};

// With what the scheduler's own install adds: its queues, and a PodGroup for each workload that names none.
Gangs with_implied_gangs(Gangs gangs, const std::vector<operators::ReleaseObject>& installed);

// Whether each workload of a known scheduler names a PodGroup, and that a Queue, under which it can start.
kube::ObjectFindings check_gangs(const std::vector<cluster::Workload>& workloads, const Values& objects);

class OtherSchedulers {
 public:
  // Starts those that `workloads` name, and creates the `objects` of the kinds that the cluster then has.
  OtherSchedulers(ControlPlane& plane, cluster::Api& api, const std::vector<cluster::Workload>& workloads,
                  const Values& objects, const Schedulers& programs);

  void bind_requested_pods() const;

 private:
  cluster::Api& api_;
  Strings request_paths_;
};

}  // namespace aicr::kwok
