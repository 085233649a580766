#include "simulators/kwok/bring_up.h"

#include <algorithm>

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

void add_made(cluster::Question& question, const operators::Made& made) {
  const kube::Object object(made.object);
  if (!object.is_built_in()) return;
  if (cluster::is_support_kind(object.kind()))
    question.set.support.push_back(cluster::support_object(made.object, "default"));
  if (!cluster::is_workload_kind(object.kind())) return;
  Workload workload = Workload::from(made.object, "default", made.cause.component);
  if (!has_default_scheduler(workload)) return;
  // An operand that holds GPUs, such as a Slurm worker, is itself what the nodes are for.
  if (made.is_probe || workload.gpus() > 0) {
    question.visitors.push_back(without_device_claims(std::move(workload)));
    return;
  }
  std::erase_if(question.set.workloads, [&](const Workload& earlier) { return earlier.id() == workload.id(); });
  question.set.workloads.push_back(std::move(workload));
}

}  // namespace

const operators::Made* Install::made(const std::string& id) const {
  const auto found = std::find_if(effects.made.begin(), effects.made.end(),
                                  [&](const operators::Made& each) { return operators::id_of(each.object) == id; });
  return found == effects.made.end() ? nullptr : &*found;
}

std::vector<Workload> Install::workloads() const {
  std::vector<Workload> all = question.set.workloads;
  append(all, question.visitors);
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

Strings allowed_nodes(const Workload& workload, const operators::Machines& machines) {
  Strings open;
  for (const operators::Machine& machine : machines) {
    if (cluster::allows(workload.pod_spec(), node_of(machine))) open.push_back(machine.name());
  }
  std::sort(open.begin(), open.end());
  return open;
}

Install install_of(const Stack& stack, const std::vector<Workload>& bundled, operators::Effects effects) {
  cluster::Question question{.nodes = nodes_of(effects.machines),
                             .set = {bundled, stack.set.support},
                             .limits_critical_pods = limits_critical_pods(stack.criteria[tree::service])};
  for (const operators::Made& made : effects.made) add_made(question, made);
  add_gpu_pod(question, effects);
  return {.effects = std::move(effects), .question = std::move(question)};
}

operators::Effects settle_with(const Stack& stack, const operators::Machines& bare,
                               const operators::Placements& known) {
  const auto place = [&](const Value& object, const operators::Machines& machines) {
    const Workload workload = Workload::from(object, "default", "");
    Strings open = allowed_nodes(workload, machines);
    const auto shown = known.find(workload.id());
    if (shown == known.end()) {
      if (!workload.is_daemon_set()) open.resize(std::min(open.size(), workload.replicas()));
      return open;
    }
    // A pod that was placed in the end is not there before the labels that it needs.
    Strings nodes = shown->second;
    std::erase_if(nodes, [&](const std::string& name) { return !std::binary_search(open.begin(), open.end(), name); });
    return nodes;
  };
  return operators::settle(*stack.models, stack.installed, bare, place);
}

Install bring_up(const Stack& stack, const std::vector<Workload>& bundled, const operators::Machines& bare,
                 const cluster::Placer& place) {
  operators::Effects effects = settle_with(stack, bare, {});
  // What failed stays failed, though the workload itself may be gone from a later round.
  operators::Placements known;
  for (int round = 0; round < most_rounds; ++round) {
    Install install = install_of(stack, bundled, std::move(effects));
    install.observation = place(install.question);
    for (auto& [id, nodes] : placements_in(install.observation)) known[id] = std::move(nodes);
    effects = settle_with(stack, bare, known);
    if (!effects.same_as(install.effects)) continue;
    install.effects = std::move(effects);
    return install;
  }
  cannot_run("not-examined",
             "the operators' models and the scheduler never agree on where pods are; look in the models "
             "for a pod whose effect keeps it off its own node");
}

}  // namespace aicr::kwok
