#include "simulators/kwok/causes.h"

#include <algorithm>

#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"
#include "simulators/kwok/chain.h"

namespace aicr::kwok {
namespace {

using cluster::Workload;
using kube::ObjectFinding;
using kube::ObjectFindings;
using operators::Machines;

bool is_error(const ObjectFinding& problem) {
  return !problem.is_minor && codes::kind_of(problem.code) != codes::Kind::limit;
}

// A pod that merely strays breaks nothing, and follows from nothing.
bool lacks_pods(const ObjectFinding& problem) { return is_error(problem) && problem.code != "wrong-node"; }

kube::Belongs belongs_of(const Stack& stack, const SettledCluster& settled, const Workload& workload) {
  if (const operators::Made* made = settled.made(workload.id())) return made->belongs;
  return has(stack.accelerated_components, workload.component) ? kube::Belongs::with_gpu_component
                                                               : kube::Belongs::unknown;
}

ObjectFindings judge_gpu_pod(const SettledCluster& settled, const Workload& pod) {
  const cluster::Outcome& outcome = settled.observation.at(pod.id());
  if (outcome.nodes().size() >= cluster::expected_pods(pod, settled.request.nodes)) return {};
  const auto stuck = std::find_if(outcome.pods.begin(), outcome.pods.end(),
                                  [](const cluster::Pod& each) { return each.node.empty(); });
  ObjectFinding problem{
      .code = "gpu-node-full",
      .object = "the bundle",
      .what = "leaves no room for a pod that asks for a whole GPU node; the scheduler says: " +
              cluster::brief_reason(stuck == outcome.pods.end() ? outcome.refusal : stuck->unschedulable)};
  // Whatever holds a GPU is the likely cause; else it is the sum of all.
  for (const Workload& holder : settled.request.set.workloads) {
    if (holder.gpus() == 0) continue;
    problem.component = holder.component;
    problem.object = holder.id();
    problem.culprit = kube::Reference{std::string(cluster::gpu_resource)};
    problem.written = holder.pod_spec()["containers"];
    break;
  }
  return {problem};
}

ObjectFindings symptoms_in(const Stack& stack, const SettledCluster& settled) {
  ObjectFindings problems;
  for (const Workload& workload : settled.workloads()) {
    if (workload.component == gpu_pod_component) {
      append(problems, judge_gpu_pod(settled, workload));
      continue;
    }
    append(problems, cluster::judge(workload, belongs_of(stack, settled, workload),
                                    settled.observation.at(workload.id()), settled.request.nodes));
  }
  for (ObjectFinding& problem : problems) {
    if (lacks_pods(problem)) problem.stranded = {problem.object};
  }
  append(problems, settled.effects.findings);
  return problems;
}

// Those that the pods' own rules explain.
ObjectFindings expected_symptoms(const Stack& stack, SettledCluster settled) {
  for (const Workload& workload : settled.workloads())
    settled.observation[workload.id()] =
        cluster::predict(workload, settled.request.nodes, {.support = &settled.request.set.support});
  return symptoms_in(stack, settled);
}

// Where a workload would run if its tolerations, and any selector of the tree's own, were right.
Strings mended_nodes(const SettledCluster& settled, const Workload& workload, const Machines& machines) {
  const operators::Made* made = settled.made(workload.id());
  const bool tree_selects =
      made == nullptr ? has_workload(settled.request.set.workloads, workload.id())
                      : yaml::get_path(made->cause.resource, yaml::parse_path(made->selector_path)).size() > 0 &&
                            !made->selector_path.empty();
  const bool is_for_every_node = cluster::every_node_entry(workload).exists();
  const cluster::Nodes nodes = nodes_of(machines);
  const auto is_selected = [&](const cluster::Node& node) { return cluster::selects(workload.pod_spec(), node); };
  const bool takes_any = is_for_every_node || (!workload.is_daemon_set() && std::ranges::none_of(nodes, is_selected));
  const auto takes_pod = [&](const cluster::Node& node) {
    const bool is_meant = tree_selects && workload.is_daemon_set() && node.role == kube::Role::accelerated;
    return takes_any || is_meant || is_selected(node);
  };
  return cluster::predict(workload, nodes, {.takes_pod = takes_pod}).nodes();
}

// The install as it would be if every pod ran and every link held.
struct Mended {
  SettledCluster settled{};
  Value missing_link{};  // The first that had to be supplied from outside.
};

Mended mend(const Stack& stack, Machines bare, const operators::Placer& place) {
  std::vector<operators::ReleaseObject> installed = stack.content.objects;
  Value missing;
  while (true) {
    operators::Effects effects = operators::settle(*stack.models, installed, bare, place);
    const Value link = first_broken_link(effects.machines);
    if (!link.exists() || !supply_link(link, installed, bare))
      return {cluster_of(stack, stack.set.workloads, std::move(effects)), missing};
    missing = missing.or_else(link);
  }
}

void drop_consequences(const Stack& stack, const SettledCluster& settled, const Mended& mended,
                       ObjectFindings& problems) {
  const ObjectFindings explained = expected_symptoms(stack, settled);
  const ObjectFindings remaining = expected_symptoms(stack, mended.settled);
  const auto is_in = [](const ObjectFindings& list, const ObjectFinding& problem) {
    return std::any_of(list.begin(), list.end(), [&](const ObjectFinding& each) {
      return each.object == problem.object && each.code == problem.code;
    });
  };
  ObjectFindings causes = problems;
  std::erase_if(causes, [&](const ObjectFinding& each) { return is_in(explained, each) && !is_in(remaining, each); });
  if (mended.missing_link.exists() || std::any_of(causes.begin(), causes.end(), is_error)) problems = std::move(causes);
}

// The problem that breaks the chain says so, and comes first.
void name_broken_link(const Stack& stack, const Value& link, const Mended& mended, ObjectFindings& problems) {
  const auto breaks_it = std::find_if(problems.begin(), problems.end(), [&](const ObjectFinding& each) {
    return is_error(each) && brings_link(link, mended.settled.effects, each.object);
  });
  const auto stops_an_operator = std::find_if(problems.begin(), problems.end(), [](const ObjectFinding& each) {
    return has({"operator-missing", "operator-failed"}, each.code);
  });
  const auto cause = breaks_it != problems.end() ? breaks_it : stops_an_operator;
  if (cause == problems.end()) return problems.push_back(missing_link(stack, mended.missing_link.or_else(link)));
  cause->what += fmt::format(". So {}, and no GPU pod can start", link["lack"].text());
  std::rotate(problems.begin(), cause, cause + 1);
}

// One field of a custom resource places many operands, and many DaemonSets wait for one label of an operator's.
void merge_by_cause(const Stack& stack, const SettledCluster& settled, ObjectFindings& problems) {
  ObjectFindings merged;
  std::map<std::size_t, std::size_t> others;
  for (ObjectFinding& problem : problems) {
    const operators::Made* made = settled.made(problem.object);
    if (made != nullptr && problem.blames_placement() && is_error(problem)) {
      const std::string& path =
          problem.blames<kube::Tolerations>() != nullptr ? made->tolerations_path : made->selector_path;
      if (!path.empty()) problem.subject = fmt::format("{} {}", kube::id_of(made->cause.resource), path);
    }
    if (made != nullptr && problem.code == "critical-quota")
      problem.subject = kube::id_of(made->cause.resource) + " priorityClassName";
    if (problem.code == "daemonset-no-nodes" && !operators::advice_for(*stack.models, problem.wanted_name()).empty())
      problem.subject = "label " + problem.wanted_name();
    const auto same = std::find_if(merged.begin(), merged.end(), [&](const ObjectFinding& each) {
      return !each.subject.empty() && each.subject == problem.subject && each.code == problem.code &&
             each.component == problem.component;
    });
    if (same == merged.end()) {
      merged.push_back(std::move(problem));
    } else {
      ++others[static_cast<std::size_t>(same - merged.begin())];
      append(same->stranded, problem.stranded);
    }
  }
  for (const auto& [position, count] : others)
    merged[position].what += fmt::format(". The same holds for {}", count_of(count, "more workload"));
  problems = std::move(merged);
}

}  // namespace

SettledCluster with_causes_mended(const Stack& stack, const Machines& bare, const SettledCluster& settled,
                                  const ObjectFindings& causes) {
  Strings stranded;
  for (const ObjectFinding& cause : causes) append(stranded, cause.stranded);
  const std::vector<Workload> seen = settled.workloads();
  const auto nodes_for = [&](const Workload& workload, const Machines& machines) {
    const bool is_mended = has(stranded, workload.id()) || !has_workload(seen, workload.id());
    return is_mended ? mended_nodes(settled, workload, machines)
                     : cluster::predict(workload, nodes_of(machines)).nodes();
  };
  SettledCluster mended = mend(stack, bare, [&](const Value& object, const Machines& machines) {
                            return nodes_for(Workload::from(object, "default", ""), machines);
                          }).settled;
  for (const Workload& workload : mended.workloads()) {
    std::vector<cluster::Pod>& pods = mended.observation[workload.id()].pods;
    for (const std::string& node : nodes_for(workload, mended.effects.machines)) pods.emplace_back().node = node;
  }
  return mended;
}

ObjectFindings causes_in(const Stack& stack, const Machines& bare, const SettledCluster& settled) {
  ObjectFindings problems = symptoms_in(stack, settled);
  const Value broken = first_broken_link(settled.effects.machines);
  if (!broken.exists() && std::count_if(problems.begin(), problems.end(), lacks_pods) < 2) {
    merge_by_cause(stack, settled, problems);
    return problems;
  }
  const Mended mended = mend(stack, bare, [&](const Value& object, const Machines& machines) {
    return mended_nodes(settled, Workload::from(object, "default", ""), machines);
  });
  drop_consequences(stack, settled, mended, problems);
  if (broken.exists()) name_broken_link(stack, broken, mended, problems);
  merge_by_cause(stack, settled, problems);
  return problems;
}

}  // namespace aicr::kwok
