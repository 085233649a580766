#include "simulators/kwok/simulated_cluster.h"

namespace aicr::kwok {
namespace {

constexpr std::chrono::seconds settling_limit(120);

}  // namespace

SimulatedCluster::SimulatedCluster(Programs programs, ClusterOptions options) : plane_(std::move(programs), options) {
  try {
    plane_.grant_service_quotas();
    session_ = std::make_unique<cluster::Session>(
        plane_.endpoint(), [this] { plane_.require_alive(); }, settling_limit);
    dry_run_ = std::make_unique<cluster::DryRun>(session_->api());
  } catch (const Error&) {
    plane_.require_alive();  // It knows the cause better than a failed request does.
    throw;
  }
}

process::Result SimulatedCluster::run(const process::Command& command) {
  process::Result result = process::run(plane_.against_cluster(command));
  plane_.require_alive();
  return result;
}

cluster::Provider simulated_clusters(const tools::Log& log, const std::string& kubernetes) {
  return [log, kubernetes] { return std::make_unique<SimulatedCluster>(require_programs(log, kubernetes)); };
}

}  // namespace aicr::kwok
