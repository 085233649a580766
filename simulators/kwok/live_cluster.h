// A simulated cluster on which the chosen controllers really run, and what its audit log shows of them.
#pragma once

#include "harness/kube/cluster/audit.h"
#include "simulators/kwok/live_plan.h"
#include "simulators/kwok/origin_server.h"
#include "simulators/kwok/platform_operators.h"
#include "simulators/kwok/simulated_cluster.h"
#include "simulators/sandbox/pod_runner.h"

namespace aicr::kwok {

struct LiveSettings {
  Programs programs{};
  fs::path bwrap{};  // Empty if no image is to run.
  const sandbox::ImageStore* images = nullptr;
  const install::ReleaseRenderer* renderer = nullptr;
  std::optional<bundle::Deployer> deployer{};
  process::Clock::time_point deadline = process::Clock::time_point::max();
  tools::Log log{};
};

// A stack, with what runs of it.
struct LiveStack {
  const Stack& stack;
  const LivePlan& plan;
  std::vector<const LiveComponent*> judged;  // Of the plan. The cluster gets what these need.

  Strings installs() const;
  // How long a release may take, and then its controllers.
  std::chrono::seconds patience() const;
};

// What the requests so far say of one object.
struct ObjectHistory {
  std::string creator{};  // The uid of a real pod, if one made it.
  std::string version{};
};

class LiveCluster {
 public:
  // `stacks` are all that it will be given, and must outlive it. It gets the first one's nodes.
  LiveCluster(const LiveSettings& settings, std::vector<const LiveStack*> stacks);

  const LiveSettings& settings() const { return settings_; }
  SimulatedCluster& cluster() { return cluster_; }
  cluster::Api& api() { return cluster_.api(); }
  const sandbox::PodRunner& runner() const { return *runner_; }
  // With Flux or Argo CD.
  const OriginServer& origin() const { return *origin_; }

  // Absent if there is none.
  Value get(const std::string& path);
  Value get(const Value& object);
  // Each with its apiVersion and kind. Those of all namespaces, unless one is given.
  Values list(const std::string& api_version, const std::string& kind, const std::string& space = {});

  // Reads on in the audit log. Throws Error if the cluster has failed, or the run's time is up.
  void catch_up();
  // Since a real pod last started, asked for something new or changed an object. Only those that `counts` picks.
  process::Clock::duration quiet_time(const std::function<bool(const sandbox::PodReport&)>& counts) const;
  // The path of what that pod changed last.
  std::string last_change_by(const sandbox::PodReport& pod) const;
  // Whether it has asked who leads, and so has not begun its work unless it has won.
  bool waits_for_lease(const sandbox::PodReport& pod) const;
  // The last try of each request that RBAC or a webhook has turned away.
  std::vector<cluster::AuditedRequest> turned_away() const { return turned_away_.requests(); }
  // From here on the cluster is changed, as by an upgrade. Earlier refusals are forgotten.
  void begin_change();
  // Until the next change, what controllers make is for a user's work, and no part of the install.
  void begin_work();
  bool is_being_changed() const { return is_being_changed_; }
  // What the component's real controllers have made, as it is now.
  Values made_by(const std::string& component);

 private:
  struct PodActivity {
    process::Clock::time_point last{};
    std::string last_change{};
    std::set<std::string> requests{};
    bool has_read_lease = false;
    bool has_written_lease = false;
  };

  void prepare(const LiveStack& first);
  Strings containers_of(const Value& pod, const std::string& workload) const;
  void note(const cluster::AuditedRequest& request, std::map<std::string, std::string>& writers);

  const LiveSettings& settings_;
  std::vector<const LiveStack*> stacks_;
  SimulatedCluster cluster_;
  cluster::AuditLog audit_;
  PlatformOperators platform_;
  std::optional<OriginServer> origin_;
  std::optional<sandbox::PodRunner> runner_;
  std::map<std::string, PodActivity> activity_;   // By uid.
  std::map<std::string, ObjectHistory> written_;  // By path.
  cluster::TurnedAway turned_away_;
  bool is_being_changed_ = false;
  bool is_at_work_ = false;
};

inline const std::string& uid_of(const Value& object) { return object["metadata"]["uid"].text(); }

}  // namespace aicr::kwok
