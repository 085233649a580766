#include "simulators/kwok/bring_up.h"

#include <algorithm>
#include <set>

#include "harness/kube/object/object.h"
#include "simulators/kwok/chain.h"
#include "simulators/kwok/control_plane.h"

namespace aicr::kwok {
namespace {

using cluster::Workload;

constexpr int most_rounds = 12;

// No controller runs that would make a claim from its template.
Workload without_device_claims(Workload workload) {
  Values containers = workload.pod_spec()["containers"].items();
  for (Value& container : containers) {
    if (container["resources"]["claims"].exists()) container = yaml::set_path(container, {"resources", "claims"}, {});
  }
  const Value spec = workload.pod_spec().without("resourceClaims").with("containers", Value::list(containers));
  yaml::Path path = workload.template_path();
  path.emplace_back("spec");
  workload.object = yaml::set_path(workload.object, path, spec);
  return workload;
}

void add_made(cluster::SchedulingRequest& request, const operators::Made& made) {
  const kube::Object object(made.object);
  if (!object.is_built_in()) return;
  if (cluster::is_support_kind(object.kind()))
    request.set.support.push_back(cluster::support_object(made.object, "default"));
  if (!object.is_workload()) return;
  Workload workload = Workload::from(made.object, "default", made.cause.component);
  if (!has_default_scheduler(workload)) return;
  // An operand that holds GPUs, such as a Slurm worker, is itself what the nodes are for.
  if (made.is_probe || workload.gpus() > 0) {
    request.trial_pods.push_back(without_device_claims(std::move(workload)));
    return;
  }
  std::erase_if(request.set.workloads, [&](const Workload& earlier) { return earlier.has_id_of(workload); });
  request.set.workloads.push_back(std::move(workload));
}

// Nodes of one role are alike, so that it does not matter to operators which of them has a replica.
bool is_as_predicted(const SettledCluster& settled, const operators::Placements& placements) {
  const cluster::Nodes& nodes = settled.request.nodes;
  std::map<std::string_view, cluster::Role> role_of;
  for (const cluster::Node& node : nodes) role_of[node.name()] = node.role;
  const auto roles_of = [&](const Strings& names) {
    std::multiset<cluster::Role> roles;
    for (const std::string& name : names) roles.insert(role_of[name]);
    return roles;
  };
  return std::ranges::all_of(settled.workloads(), [&](const Workload& workload) {
    const auto shown = placements.find(workload.id());
    if (shown == placements.end() || workload.component == gpu_pod_component) return true;
    const Strings predicted = cluster::predict(workload, nodes).nodes();
    return workload.is_daemon_set() ? shown->second == predicted : roles_of(shown->second) == roles_of(predicted);
  });
}

// Operators see no taints, so lifting them changes their work only if more pods run.
operators::Effects expected_on(const Stack& stack, const operators::Machines& bare) {
  if (bare == with_gpu_taint(stack.bare.machines)) return expected_effects(stack);
  if (bare != stack.bare.machines) return settle_with(stack, bare, {});

  const SettledCluster tainted = cluster_of(stack, stack.set.workloads, expected_effects(stack));
  operators::Effects lifted = tainted.effects;
  for (std::size_t i = 0; i < bare.size(); ++i)
    lifted.machines[i].node = lifted.machines[i].node.with("spec", bare[i].node["spec"]);
  const cluster::Nodes nodes = nodes_of(lifted.machines);

  const auto has_as_many = [&](const Workload& workload) {
    return cluster::predict(workload, nodes).nodes().size() ==
           cluster::predict(workload, tainted.request.nodes).nodes().size();
  };
  return std::ranges::all_of(tainted.workloads(), has_as_many) ? lifted : settle_with(stack, bare, {});
}

}  // namespace

const operators::Made* SettledCluster::made(const std::string& id) const {
  const auto found = std::find_if(effects.made.begin(), effects.made.end(), [&](const operators::Made& each) {
    return id.ends_with(each.object["metadata"]["name"].text()) && kube::id_of(each.object) == id;
  });
  return found == effects.made.end() ? nullptr : &*found;
}

std::vector<Workload> SettledCluster::workloads() const {
  std::vector<Workload> all = request.set.workloads;
  append(all, request.trial_pods);
  return all;
}

bool has_default_scheduler(const Workload& workload) {
  return has({"", "default-scheduler"}, workload.pod_spec()["schedulerName"].text());
}

operators::Placements placements_in(const cluster::Observation& observation) {
  operators::Placements placements;
  for (const auto& [id, outcome] : observation) placements[id] = outcome.nodes();
  return placements;
}

SettledCluster cluster_of(const Stack& stack, const std::vector<Workload>& bundled, operators::Effects effects) {
  cluster::SchedulingRequest request{.nodes = nodes_of(effects.machines),
                                     .set = {bundled, stack.set.support},
                                     .limits_critical_pods = limits_critical_pods(stack.criteria[tree::service])};
  for (const operators::Made& made : effects.made) add_made(request, made);
  add_gpu_pod(request, effects);
  return {.effects = std::move(effects), .request = std::move(request)};
}

operators::Effects settle_with(const Stack& stack, const operators::Machines& bare,
                               const operators::Placements& known) {
  const auto place = [&](const Value& object, const operators::Machines& machines) {
    const Workload workload = Workload::from(object, "default", "");
    const cluster::Nodes nodes = nodes_of(machines);
    const auto shown = known.find(workload.id());
    if (shown == known.end()) return cluster::predict(workload, nodes).nodes();
    // A pod that was placed in the end is not there before the labels that it needs.
    std::set<std::string_view> open;
    for (const cluster::Node& node : nodes) {
      if (cluster::allows(workload.pod_spec(), node)) open.insert(node.name());
    }
    Strings placed = shown->second;
    std::erase_if(placed, [&](const std::string& name) { return !open.contains(name); });
    return placed;
  };
  return operators::settle(*stack.models, stack.content.objects, bare, place);
}

const operators::Effects& expected_effects(const Stack& stack) {
  return stack.expected->get([&] { return settle_with(stack, with_gpu_taint(stack.bare.machines), {}); });
}

SettledCluster cluster_seen(const Stack& stack, const operators::Placements& placements) {
  SettledCluster expected = cluster_of(stack, stack.set.workloads, expected_effects(stack));
  if (is_as_predicted(expected, placements)) return expected;
  return cluster_of(stack, stack.set.workloads, settle_with(stack, with_gpu_taint(stack.bare.machines), placements));
}

SettledCluster bring_up(const Stack& stack, const std::vector<Workload>& bundled, const operators::Machines& bare,
                        const cluster::Placer& place) {
  operators::Effects effects = expected_on(stack, bare);
  // What failed stays failed, though the workload itself may be gone from a later round.
  operators::Placements known;
  for (int round = 0; round < most_rounds; ++round) {
    SettledCluster settled = cluster_of(stack, bundled, std::move(effects));
    settled.observation = place(settled.request);
    for (auto& [id, nodes] : placements_in(settled.observation)) known[id] = std::move(nodes);
    if (round == 0 && is_as_predicted(settled, known)) return settled;
    effects = settle_with(stack, bare, known);
    if (!effects.same_as(settled.effects)) continue;
    settled.effects = std::move(effects);
    return settled;
  }
  cannot_run("not-examined",
             "the operators' models and the scheduler never agree on where pods are; look in the models "
             "for a pod whose effect keeps it off its own node");
}

}  // namespace aicr::kwok
