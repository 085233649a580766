// Where the pods of a set go: as a cluster shows it, as their own rules let one expect, or as a cluster has shown
// before.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "harness/kube/cluster/node.h"
#include "harness/kube/cluster/pods.h"
#include "harness/kube/cluster/workload.h"

namespace aicr::cluster {

// What became of one workload.
struct Outcome {
  std::vector<Pod> pods{};
  std::string refusal{};  // The API server's, of the workload or of its pods.

  // Of its bound pods, sorted.
  Strings nodes() const;
};

// By workload id.
using Observation = std::map<std::string, Outcome>;

struct SchedulingRequest {
  Nodes nodes{};
  WorkloadSet set{};
  // Each is tried once the set is in, and removed before the next.
  std::vector<Workload> trial_pods{};
  // The API server admits a pod of a system priority class only under a quota.
  bool limits_critical_pods = false;
};

// Throws Error (could not run) if a cluster fails.
using Placer = std::function<Observation(const SchedulingRequest&)>;

struct Assumptions {
  const Values* support = nullptr;               // If given, a pod whose RuntimeClass is not among them is refused.
  std::function<bool(const Node&)> takes_pod{};  // In place of the pod's own selector, tolerations and requests.
};

// Where the pods go by their own rules. It never stands in for a cluster's answer.
Outcome predict(const Workload& workload, const Nodes& nodes, const Assumptions& assumptions = {});

// Asks a cluster once about each distinct workload and set of nodes open to it, however many recipes have them.
// A set whose pods could get in each other's way goes to the cluster whole. Safe to use from several threads.
class PlacementCache {
 public:
  // Where answers are kept between runs. Either function may be empty.
  struct Shelf {
    std::function<Value(const Value& question)> find{};
    std::function<void(const Value& question, const Value& answer)> keep{};
  };

  PlacementCache() = default;
  explicit PlacementCache(Shelf shelf) : shelf_(std::move(shelf)) {}
  // `turn` is held while `cluster` is asked.
  Observation place(const SchedulingRequest& request, const Placer& cluster, std::mutex& turn);

  struct Counts {
    std::size_t workloads = 0;   // Put to a cluster on their own.
    std::size_t whole_sets = 0;  // Put to a cluster together.
  };
  Counts counts() const;

 private:
  Observation place_whole(const SchedulingRequest& request, const Placer& cluster, std::mutex& turn);
  // Adds what is known to `observation`, and returns the rest of the question.
  SchedulingRequest recall(const SchedulingRequest& request, Observation& observation) const;
  void remember(const SchedulingRequest& request, const Observation& observation);

  // Absent if no cluster has been asked.
  Value answer_to(const Value& question) const;
  void note(const Value& question, const Value& answer, std::size_t& count);

  Shelf shelf_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<Value, Value, yaml::DataHash> answers_;
  Counts counts_;
};

}  // namespace aicr::cluster
