// A control plane with KWOK for kubelets, behind the interface of any cluster.
#pragma once

#include "harness/kube/cluster/cluster.h"
#include "harness/kube/cluster/dry_run.h"
#include "harness/kube/cluster/session.h"
#include "simulators/kwok/control_plane.h"

namespace aicr::kwok {

class SimulatedCluster final : public cluster::Cluster {
 public:
  explicit SimulatedCluster(Programs programs, ClusterOptions options = {});

  ControlPlane& plane() { return plane_; }
  cluster::Session& session() { return *session_; }

  cluster::DryRun& dry_run() { return *dry_run_; }
  cluster::Api& api() override { return session_->api(); }
  process::Result run(const process::Command& command) override;
  void set_nodes(const cluster::Nodes& nodes) override { session_->set_nodes(nodes); }

 private:
  ControlPlane plane_;
  std::unique_ptr<cluster::Session> session_;
  std::unique_ptr<cluster::DryRun> dry_run_;
};

// Missing tools are installed when the first cluster starts.
cluster::Provider simulated_clusters(const tools::Log& log = {}, const std::string& kubernetes = {});

}  // namespace aicr::kwok
