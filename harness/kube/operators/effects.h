// What operators make of an install, by their models. Pure: the caller says where pods were placed.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "harness/kube/object/object.h"
#include "harness/kube/object/object_finding.h"
#include "harness/kube/operators/models.h"

namespace aicr::operators {

// An object of a release. A namespaced one has its namespace written in.
struct ReleaseObject {
  Value object;
  std::string component{};
};

// A node, with what only software on it can see.
struct Machine {
  Value node;  // The Node. Operators change its labels, capacity and allocatable.
  // {gpu: {product, count, memory}, pci: ["10de", "15b3"], os: {id: ubuntu, version: "24.04"},
  //  resources: {vpc.amazonaws.com/efa: "32"}}. `resources` are what a device plugin would advertise. All are optional.
  Value hardware{};
  // What works on it: "driver", "toolkit", "device-plugin", "dra-gpus". At first, what its provider supplies.
  Strings software{};

  const std::string& name() const { return node["metadata"]["name"].text(); }
  bool operator==(const Machine&) const = default;
};
using Machines = std::vector<Machine>;

// The nodes on which each workload has a running pod, by its id. A workload that is left out has none.
using Placements = std::map<std::string, Strings>;

// Why something was made or said.
struct Cause {
  std::string model{};
  Value resource{};                  // The installed object that it goes back to, usually a custom resource.
  std::string component{};           // The one that installs `resource`.
  std::string operator_component{};  // The one that installs the operator; empty if the platform does.
};

struct Made {
  // Ready to create. What was copied from the resource keeps its location, and the rest has the model's.
  Value object;
  Cause cause{};
  kube::Belongs belongs = kube::Belongs::anywhere;
  // The paths in the resource that set its placement, such as "spec.daemonsets.tolerations"; empty if none does.
  std::string selector_path{};
  std::string tolerations_path{};
  // Where those are written, or else the nearest parent that is.
  Location selector_where{};
  Location tolerations_where{};
  // No real cluster has this object. It stands for pods that an operator makes directly, or tries a job's template.
  bool is_probe = false;
  std::string real_name{};  // A pattern, where the operator's name for it holds a hash.
};

// A link of the chain from a bare node to a GPU pod: a workload whose pods would bring software to their nodes.
struct Supply {
  std::string software{};
  std::string workload{};  // Its id.
  Cause cause{};
};

// All that holds so far, and not only what the last step added.
struct Effects {
  Machines machines{};
  std::vector<Made> made{};                 // CRDs, namespaces and classes come before workloads.
  std::map<std::string, Value> statuses{};  // Of installed and made custom resources, by id.
  kube::ObjectFindings findings{};          // What keeps operators from their work, once the effects have settled.
  std::vector<Supply> supplies{};
  std::map<std::string, std::string> operators{};  // From each object to the workload that acts on it, by id.
  std::map<std::string, Strings> own_labels{};     // By model: those of nodes that its operator sets, and no pod of it.

  // Whether the machines, the made objects and the statuses are the same.
  bool same_as(const Effects& other) const;
};

// All that operators do while no further pod is placed, given what they have done. Begin with `{.machines = bare}`, and
// repeat, placing the pods of installed and made workloads, until the result is `same_as` the one before.
Effects step(const Models& models, const std::vector<ReleaseObject>& installed, const Effects& before,
             const Placements& placements);

// The nodes on which a workload's pods run.
using Placer = std::function<Strings(const Value& workload, const Machines& machines)>;

// Repeats `step` until nothing changes. Throws Error if the models never settle.
Effects settle(const Models& models, const std::vector<ReleaseObject>& installed, const Machines& bare,
               const Placer& place);

// With no cluster: settles on one imagined GPU node that has all software, and on which every pod runs.
Effects assume_all_run(const Models& models, const std::vector<ReleaseObject>& installed);

// The custom resources and operators that no model covers, and the models that no longer fit their operators. A kind
// belongs to the component that installs its CRD.
kube::ObjectFindings limits_of(const Models& models, const std::vector<ReleaseObject>& installed);

}  // namespace aicr::operators
