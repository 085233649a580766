// Brings a cluster to a wanted set of nodes and workloads, and waits until their pods have settled.
//
// Recipes share most workloads, so one stays from set to set, but only while all that admitted and placed its pods
// stays too: its own text, its service account, classes and quotas, and the nodes that its rules allow.
#pragma once

#include <chrono>
#include <functional>
#include <map>

#include "harness/kube/cluster/judge.h"

namespace aicr::cluster {

class Session {
 public:
  // `require_alive` throws if the cluster has died, or the run is out of time.
  Session(const Endpoint& endpoint, std::function<void()> require_alive, std::chrono::seconds patience);

  Api& api() { return api_; }
  const Nodes& nodes() const { return nodes_; }

  // Returns once the scheduler has seen the change.
  void set_nodes(const Nodes& nodes);
  void set_workloads(const WorkloadSet& set);
  // Creates one more, beside the set.
  void add_workload(const Workload& workload);
  // Takes note of workloads that something else, such as helm, has created.
  void adopt_workloads(const std::vector<Workload>& workloads);

  // Waits until each of `workloads` has all its pods bound, is refused, or is stuck for a reason that the scheduler
  // gives. `meanwhile` is called at each look. A cluster fault if that takes longer than the session's patience.
  Observation observe(const std::vector<Workload>& workloads, const std::function<void()>& meanwhile = {});

  // Brings the cluster to the request's nodes and set, and observes the set and each trial pod.
  Observation place(const SchedulingRequest& request);

 private:
  struct Live {
    Workload workload;
    Value reuse_key;  // It stays from set to set while this does.
    std::string serial;
    std::string refusal;
    bool is_adopted = false;  // It stays whatever the set.
  };

  void put_node(const Node& node, const Value& old);
  void set_support(const WorkloadSet& set);
  void ensure_namespace(const Value& object);
  Value reuse_key_of(const Workload& workload) const;
  void remove(const std::string& id);
  // Null if its pods are those of a workload that has been removed.
  const Live* owner_of(const Pod& pod) const;
  bool remove_strays(const Pods& pods);
  void ask_admission(const Workload& workload);
  // `quiet` is how long no pod has come or been bound. Notes a refusal in `outcome`.
  bool has_settled(const Workload& workload, std::size_t expected, std::chrono::nanoseconds quiet, Outcome& outcome);

  Api api_;
  PodWatch pods_;
  std::function<void()> require_alive_;
  std::chrono::seconds patience_;
  Nodes nodes_;
  std::map<std::string, Value> namespaces_;
  std::map<std::string, Value> support_;
  std::map<std::string, Live> live_;
  std::size_t serial_ = 0;
};

}  // namespace aicr::cluster
