// What any cluster is asked. Every call throws Error (could not run) if the cluster itself fails.
#pragma once

#include <functional>
#include <memory>

#include "harness/kube/cluster/api.h"
#include "harness/kube/cluster/judge.h"
#include "harness/support/process/process.h"

namespace aicr::cluster {

class Cluster {
 public:
  Cluster() = default;
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  virtual ~Cluster() = default;

  virtual Api& api() = 0;
  // Runs a tool such as helm with this cluster's kubeconfig and no other.
  virtual process::Result run(const process::Command& command) = 0;

  // Replaces those of the last call.
  virtual void set_nodes(const Nodes& nodes) = 0;
};

// Starts one without nodes, which ends with the object.
using Provider = std::function<std::unique_ptr<Cluster>()>;

}  // namespace aicr::cluster
