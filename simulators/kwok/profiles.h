// Node profiles, and the bare nodes that they give for a service and accelerator.
#pragma once

#include <map>
#include <string>
#include <tuple>

#include "harness/kube/cluster/node.h"
#include "harness/kube/operators/effects.h"
#include "harness/recipe/tree/criteria.h"
#include "harness/support/base/files.h"

namespace aicr::kwok {

struct NodeCounts {
  std::size_t system = 2;
  std::size_t gpu = 2;
};

// Another instance type that a service offers for the same accelerator.
struct Shape {
  std::string name;
  operators::Machines machines;  // All of the cluster's, with the GPU nodes of this type.
  bool is_smaller = false;       // It has fewer GPUs or devices than the usual one.
};

// A cluster as its provider hands it over.
struct BareCluster {
  operators::Machines machines{};  // GPU nodes come without the GPU taint.
  Strings offered_software{};      // What the provider puts on GPU nodes if it is asked to.
  bool states_software = true;     // If not, GPU nodes are given all that a provider can supply.
  Value default_software{};        // What it runs there unless it is told not to, each with the setting that tells it.
  Strings objects{};               // Patterns of those that it has from the start, as "Kind name".
  std::vector<Shape> other_shapes{};
  Value storage_classes{};  // Absent if the profile does not say.
  Strings provisioners{};
  bool allows_gpus_on_control_plane = false;

  void supply_gpu_nodes(const Strings& software);
  // All of it, for a key.
  Value to_value() const;
};

class Profiles {
 public:
  // The built-in ones, with those below `folder` merged over any for the same hardware. Throws Error for a bad file.
  explicit Profiles(const fs::path& folder = {});

  // What is missing to simulate the pair; empty if nothing is. The accelerator `any` takes the service's default.
  std::string gap(const std::string& service, const std::string& accelerator) const;
  // A control-plane node comes only if the service has a profile for one.
  BareCluster cluster_for(const std::string& service, const std::string& accelerator, NodeCounts counts = {},
                          const std::string& os = {}) const;
  // For queries that nobody has written an overlay for. Where the service lacks their accelerator, its usual nodes get
  // the GPUs of a plain server.
  BareCluster nearest_cluster(const tree::Criteria& query, NodeCounts counts) const;
  cluster::Nodes nodes_for(const std::string& service, const std::string& accelerator, NodeCounts counts = {}) const;

 private:
  using Key = std::tuple<std::string, std::string, std::string>;  // Service, node type, accelerator.

  BareCluster cluster_with(const std::string& service, const Value& gpu_profile, NodeCounts counts,
                           const std::string& os) const;
  void add(const SourcePtr& source, std::map<Key, Location>& seen);
  Value find(const std::string& service, cluster::Role role, const std::string& accelerator) const;

  std::map<Key, Value> profiles_;
};

// All that a provider can supply.
Strings all_software();
bool may_be_doubled(const std::string& software);
bool yields_to_provider(const std::string& software);

cluster::Node node_of(const operators::Machine& machine);
cluster::Nodes nodes_of(const operators::Machines& machines);
bool has_gpus(const operators::Machine& machine);
void set_label(operators::Machine& machine, const std::string& key, const Value& value);

// With what keeps ordinary pods off GPU nodes, where a cluster has it.
operators::Machines with_gpu_taint(operators::Machines machines);

}  // namespace aicr::kwok
