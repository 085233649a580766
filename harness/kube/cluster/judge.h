// Whether every pod is where it belongs, decided from one snapshot. Pure.
#pragma once

#include <string>
#include <vector>

#include "harness/kube/cluster/placer.h"

namespace aicr::cluster {

// What is wrong with one workload, or was not simulated. It names no line of the tree.
struct Problem {
  // Which part of the pod is at fault.
  enum class Field {
    selector,
    toleration,
    other,
    values_path,  // None of them: `culprit_text` is the path of a value of its component.
    left_out,     // None of them: `culprit_text` names a component that the recipe switches off.
  };

  std::string code;
  std::string component{};
  std::string workload{};
  std::string what{};  // Continues a sentence that begins with the workload.
  Field field = Field::other;
  Role role = Role::system;  // Where the workload belongs.
  Value culprit{};           // The value in the workload that is wrong, if one is.
  std::string culprit_text{};
  std::string subject{};  // The cause, where several workloads share it. Otherwise the workload is the subject.
  std::string advice{};   // Where the field alone does not say what to do.
  Strings stranded{};     // The workloads that lack pods for this cause.
  bool is_minor = false;  // A warning, whatever its code.
};

// The scheduler's reason, less its remarks that preemption would not help.
std::string brief_reason(const std::string& reason);

// "nvidia.com/gpu=present:NoSchedule".
std::string taint_text(const Value& taint);

// `patterns` is a list of globs.
bool matches_any(const Value& patterns, std::string_view text);

// Where a workload's pods should be, as far as something other than the workload itself says so.
enum class Belongs {
  unknown,
  with_gpu_component,  // The registry gives its component GPU paths only.
  gpu_nodes,
  system,
  every_node,
  selected,  // On each node that its selector matches, which may be none.
  anywhere,
};

// Its entry under `everyNode` in data/placement.yaml; absent if it has none.
Value every_node_entry(const Workload& workload);

std::vector<Problem> judge(const Workload& workload, Belongs belongs, const Outcome& outcome, const Nodes& nodes);

}  // namespace aicr::cluster
