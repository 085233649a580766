#include "simulators/nvkind/promises.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/kube/cluster/node.h"
#include "harness/kube/cluster/placer.h"
#include "harness/kube/object/selector.h"
#include "harness/support/base/wording.h"
#include "simulators/nvkind/objects.h"

namespace aicr::nvkind {
namespace {

bool is_daemon_set(const Value& object) { return object["kind"].text() == "DaemonSet"; }

Strings simulated_nodes(const Value& workload, const operators::Machines& machines) {
  cluster::Nodes nodes;
  for (const operators::Machine& machine : machines) nodes.push_back({kube::Role::system, machine.node});
  return cluster::predict(cluster::Workload::from(workload, "", ""), nodes).nodes();
}

bool is_lasting_workload(const operators::Made& made) {
  return !made.is_probe && kube::Object(made.object).is_lasting_workload();
}

// Some operators put a hash or the node's OS into a name, so the pods' labels count too.
bool is_counterpart(const Value& real, const Value& made) {
  if (real["kind"] != made["kind"] || namespace_in(real) != namespace_in(made)) return false;
  const Value& selector = made["spec"]["selector"];
  const Value labels = kube::Object(real).pod_template()["metadata"]["labels"];
  return name_in(real) == name_in(made) || (selector.size() > 0 && kube::matches(selector, labels));
}

Values counterparts_of(const Value& made, const ClusterView& cluster) {
  Values found = cluster.workloads;
  std::erase_if(found, [&](const Value& real) { return !is_counterpart(real, made); });
  return found;
}

Values pods_of(const Values& daemon_sets, const ClusterView& cluster) {
  Values pods;
  for (const Value& set : daemon_sets) {
    for (const Value& pod : cluster.pods) {
      const Value& owner = yaml::find_named(pod["metadata"]["ownerReferences"], name_in(set));
      if (namespace_in(pod) == namespace_in(set) && is_daemon_set(owner)) pods.push_back(pod);
    }
  }
  return pods;
}

std::string listed_or_none(const Strings& nodes) { return nodes.empty() ? "no node" : some_of(nodes); }

void add_workload_differences(const operators::Made& made, const operators::Effects& effects,
                              const ClusterView& cluster, Strings& differences) {
  const Values real = counterparts_of(made.object, cluster);
  if (real.empty()) {
    differences.push_back(
        fmt::format("the model {} makes {}, which the cluster lacks", made.cause.model, kube::id_of(made.object)));
    return;
  }
  if (!is_daemon_set(made.object)) return;
  Strings simulated = simulated_nodes(made.object, effects.machines);
  Strings actual;
  for (const Value& pod : pods_of(real, cluster)) actual.push_back(pod["spec"]["nodeName"].text());
  std::erase(actual, "");
  sort_unique(simulated);
  sort_unique(actual);
  if (simulated == actual) return;
  differences.push_back(fmt::format("the model {} runs {} on {}, and the cluster on {}", made.cause.model,
                                    kube::id_of(made.object), listed_or_none(simulated), listed_or_none(actual)));
}

void add_node_differences(const Value& simulated, const Value& real, Strings& differences) {
  Strings lacking = simulated["metadata"]["labels"].keys();
  std::erase_if(lacking, [&](const std::string& key) { return real["metadata"]["labels"][key].exists(); });
  if (!lacking.empty())
    differences.push_back(
        fmt::format("the models label {} with {}, which it lacks", name_in(real), join(lacking, ", ")));
  if (allocatable_gpus(simulated) != allocatable_gpus(real)) {
    differences.push_back(fmt::format("the models make {} GPUs allocatable on {}, which has {}",
                                      allocatable_gpus(simulated), name_in(real), allocatable_gpus(real)));
  }
}

}  // namespace

operators::Effects simulate(const operators::Models& models, const std::vector<operators::ReleaseObject>& installed,
                            const operators::Machines& bare) {
  return operators::settle(models, installed, bare, simulated_nodes);
}

std::vector<Promise> promises_of(const operators::Effects& effects, const Strings& gpu_nodes) {
  std::vector<Promise> promises;
  for (const operators::Made& made : effects.made) {
    if (made.is_probe || !is_daemon_set(made.object)) continue;
    const Strings allowed = simulated_nodes(made.object, effects.machines);
    const bool is_for_all = made.belongs == kube::Belongs::gpu_nodes || made.belongs == kube::Belongs::every_node;
    for (const std::string& node : gpu_nodes) {
      if (is_for_all || has(allowed, node)) promises.push_back({&made, node});
    }
  }
  return promises;
}

std::string why_not_kept(const Promise& promise, const ClusterView& cluster) {
  const Values real = counterparts_of(promise.operand->object, cluster);
  if (real.empty()) return "does not exist";
  for (const Value& pod : pods_of(real, cluster)) {
    if (pod["spec"]["nodeName"].text() == promise.node && is_ready(pod)) return "";
  }
  return "has no ready pod";
}

Strings differences_between(const operators::Effects& effects, const std::vector<operators::ReleaseObject>& installed,
                            const ClusterView& cluster) {
  Strings differences;
  std::set<std::string> known;
  for (const operators::ReleaseObject& one : installed) known.insert(kube::id_of(one.object));
  for (const operators::Made& made : effects.made) {
    if (!is_lasting_workload(made)) continue;
    add_workload_differences(made, effects, cluster, differences);
    for (const Value& real : counterparts_of(made.object, cluster)) known.insert(kube::id_of(real));
  }
  for (const Value& real : cluster.workloads) {
    if (!known.contains(kube::id_of(real)) && pods_wanted_by(real) > 0)
      differences.push_back(fmt::format("the cluster runs {}, which no chart or model makes", kube::id_of(real)));
  }
  for (const operators::Machine& machine : effects.machines) {
    for (const Value& real : cluster.nodes) {
      if (name_in(real) == machine.name()) add_node_differences(machine.node, real, differences);
    }
  }
  sort_unique(differences);
  return differences;
}

}  // namespace aicr::nvkind
