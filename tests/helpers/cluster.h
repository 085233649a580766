// A real simulated cluster for tests. Suites that use one are named OnCluster...
#pragma once

#include "harness/kube/cluster/session.h"
#include "simulators/kwok/control_plane.h"
#include "simulators/kwok/profiles.h"

namespace aicr::test {

// Takes about four seconds to start, and installs its tools if they are missing.
class Cluster {
 public:
  Cluster() = default;
  explicit Cluster(const kwok::ClusterOptions& options) : plane_(kwok::require_programs(), options) {}

  kwok::ControlPlane& plane() { return plane_; }
  cluster::Session& session() { return session_; }
  cluster::Api& api() { return session_.api(); }

  void add_nodes(const std::string& service, const std::string& accelerator, kwok::NodeCounts counts = {}) {
    session_.set_nodes(kwok::Profiles().nodes_for(service, accelerator, counts));
  }

 private:
  kwok::ControlPlane plane_{kwok::require_programs()};
  cluster::Session session_{plane_.endpoint(), [this] { plane_.require_alive(); }, std::chrono::seconds(60)};
};

}  // namespace aicr::test
