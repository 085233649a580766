// What a simulation finds about one object. It names no line of the tree, so it holds in any checkout.
#pragma once

#include <variant>

#include "harness/support/base/code.h"
#include "harness/support/yaml/value.h"

namespace aicr::kube {

enum class Role { system, accelerated, control_plane };
// As node profiles and the registry spell it.
std::string_view name_of(Role role);

// Where a workload's pods should be, as far as something other than the workload itself says so.
enum class Belongs {
  selected,            // On each node that its selector matches, which may be none.
  gpu_nodes,           // A DaemonSet on every GPU node; anything else on GPU nodes only.
  every_node,          // A DaemonSet on every node.
  system,              // On system nodes only.
  anywhere,            // It only has to run.
  with_gpu_component,  // The registry gives its component GPU paths only.
  unknown,
};

// What is at fault. The role of the first two is that of the nodes whose flags write them.
struct NodeSelector {
  Role role;
};
struct Tolerations {
  Role role;
};
struct Label {
  std::string key;
};
// A class, an account or a resource that the pod asks for.
struct Reference {
  std::string name;
};
struct ValuesPath {
  std::string path;
};
struct DisabledComponent {
  std::string name;
};
using Culprit =
    std::variant<std::monostate, NodeSelector, Tolerations, Label, Reference, ValuesPath, DisabledComponent>;

Value to_value(const Culprit& culprit);
Culprit culprit_from(const Value& stored);

struct ObjectFinding {
  Code code;
  std::string component{};
  std::string object{};  // Its id.
  std::string what{};    // Continues a sentence that begins with the object.
  Culprit culprit{};
  Value written{};        // The part of the object that is wrong, if one is.
  std::string subject{};  // The cause, where several objects share it. Otherwise the object is the subject.
  std::string advice{};   // Where the culprit alone does not say what to do.
  Strings stranded{};     // The objects that get no pods or no status for this cause.
  std::string shape{};    // The instance type, where only other nodes than the usual ones show it.
  bool is_minor = false;  // A warning, whatever its code.

  template <typename Kind>
  const Kind* blames() const {
    return std::get_if<Kind>(&culprit);
  }
  bool blames_placement() const { return blames<NodeSelector>() != nullptr || blames<Tolerations>() != nullptr; }
  // The label or the reference; empty if it blames neither.
  std::string wanted_name() const;
};
using ObjectFindings = std::vector<ObjectFinding>;

// For evidence. What is `written` is left out.
Value to_value(const ObjectFinding& finding);
ObjectFinding object_finding_from(const Value& stored);

}  // namespace aicr::kube
