// Nodes, and which of them a pod's own rules allow. The scheduler places pods; this says what to expect of it.
#pragma once

#include <string>
#include <vector>

#include "harness/kube/object/object_finding.h"
#include "harness/support/yaml/value.h"

namespace aicr::cluster {

constexpr std::string_view role_label = "aicr.run/node-type";
constexpr std::string_view gpu_resource = "nvidia.com/gpu";

using kube::Role;

struct Node {
  Role role;
  Value object;

  const std::string& name() const { return object["metadata"]["name"].text(); }
  const Value& labels() const { return object["metadata"]["labels"]; }
  const Value& taints() const { return object["spec"]["taints"]; }
  const Value& gpus() const { return object["status"]["allocatable"][gpu_resource]; }
  Node with_taint(const Value& taint) const;
};
using Nodes = std::vector<Node>;

// The node selector and the required node affinity.
bool selects(const Value& pod_spec, const Node& node);
// The first taint that keeps the pod off the node; absent if none does.
Value blocking_taint(const Value& pod_spec, const Node& node);
bool allows(const Value& pod_spec, const Node& node);

// A label that a pod asks for, or against.
struct Requirement {
  std::string key;
  std::string text;  // "zone=a", "zone In [a, b]".
  Value written;     // The value or expression, with its location.
  Strings values;
};
// Those of the pod's requirements that none of `nodes` meets.
std::vector<Requirement> unmet_requirements(const Value& pod_spec, const Nodes& nodes);

}  // namespace aicr::cluster
