// A real control plane with KWOK for kubelets, on loopback, in a folder of its own. It ends with this object.
#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "harness/kube/cluster/api.h"
#include "harness/support/base/finding.h"
#include "harness/support/process/run_folder.h"
#include "harness/support/tools/tools.h"

namespace aicr::kwok {

using Programs = std::map<std::string, fs::path>;

// Finds or installs all that a cluster needs, helm and kubectl too.
Programs require_programs(const tools::Log& log = {}, const std::string& kubernetes = {});
// From each program's name to its version.
Value versions_of(const Programs& programs);

// Whether the service's API server admits a critical pod only where a quota covers it.
bool limits_critical_pods(const std::string& service);
// One that admits any number of them to that namespace.
Value quota_for_critical_pods(const std::string& space);

// Throws Error (could not run) once it has passed.
void require_time(process::Clock::time_point deadline);

struct ClusterOptions {
  bool limit_critical_pods = false;
  bool may_be_kept = false;
  // For real controllers: RBAC, webhooks and an audit log are on, and pods wait for a sandbox::PodRunner.
  bool is_live = false;
  process::Clock::time_point deadline = process::Clock::time_point::max();
  bool is_audited = false;  // RBAC and the audit log, without the rest of a live one.
};

class ControlPlane {
 public:
  // Returns once the API server is ready. Throws Error (could not run).
  explicit ControlPlane(Programs programs, ClusterOptions options = {});
  ControlPlane(const ControlPlane&) = delete;
  ControlPlane& operator=(const ControlPlane&) = delete;
  ~ControlPlane();

  const cluster::Endpoint& endpoint() const { return endpoint_; }
  const fs::path& folder() const { return folder_.path(); }
  fs::path kubeconfig() const { return folder() / "kubeconfig"; }
  // These two are of a live one.
  fs::path audit_log() const { return folder() / "audit.log"; }
  fs::path egress_socket() const { return folder() / "egress.sock"; }

  // Gives the namespaces that the service itself favours their quota of critical pods, if it limits those.
  void grant_service_quotas();

  // The command with this cluster's kubeconfig and no other, a home of its own, and helm and kubectl on its PATH.
  process::Command against_cluster(process::Command command) const;
  // Starts a further process, or restarts one of that name, to end with the cluster.
  void start(const std::string& name, const process::Command& command);

  // Throws Error (could not run) if a process has died, the API server cannot reach etcd, or the deadline has passed.
  void require_alive() const;
  // Leaves it all running. Needs `may_be_kept`.
  void keep();

 private:
  void write_settings() const;
  void start_own(const std::string& name);
  void start_api_server();
  void watch_health();
  void stop_watching();

  Programs programs_;
  ClusterOptions options_;
  process::RunFolder folder_;
  cluster::Endpoint endpoint_;
  std::map<std::string, std::unique_ptr<process::Daemon>> daemons_;

  mutable std::mutex mutex_;  // For `daemons_`, and what follows.
  std::condition_variable stop_;
  bool is_stopping_ = false;
  Findings failure_;  // What the watchdog has found.
  std::thread watchdog_;
};

}  // namespace aicr::kwok
