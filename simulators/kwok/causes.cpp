#include "simulators/kwok/causes.h"

#include <algorithm>

#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"
#include "simulators/kwok/chain.h"

namespace aicr::kwok {
namespace {

using cluster::Problem;
using cluster::Workload;
using operators::Machines;
using Problems = std::vector<Problem>;

bool is_error(const Problem& problem) {
  return !problem.is_minor && codes::kind_of(problem.code) != codes::Kind::limit;
}

// A pod that merely strays breaks nothing, and follows from nothing.
bool lacks_pods(const Problem& problem) { return is_error(problem) && problem.code != "wrong-node"; }

cluster::Belongs belongs_of(const Stack& stack, const Install& install, const Workload& workload) {
  const operators::Made* made = install.made(workload.id());
  if (made == nullptr) {
    return has(stack.accelerated_components, workload.component) ? cluster::Belongs::with_gpu_component
                                                                 : cluster::Belongs::unknown;
  }
  switch (made->belongs) {
    case operators::Belongs::selected: return cluster::Belongs::selected;
    case operators::Belongs::gpu_nodes: return cluster::Belongs::gpu_nodes;
    case operators::Belongs::every_node: return cluster::Belongs::every_node;
    case operators::Belongs::system: return cluster::Belongs::system;
    case operators::Belongs::anywhere: break;
  }
  return cluster::Belongs::anywhere;
}

Problem problem_of(const operators::Complaint& complaint) {
  using Kind = operators::Complaint::Kind;
  Problem problem{.code = "pod-stalled",
                  .component = complaint.cause.component,
                  .workload = complaint.subject,
                  .what = complaint.what,
                  .advice = complaint.advice};
  if (complaint.kind == Kind::no_operator) problem.code = "operator-missing";
  if (complaint.kind == Kind::failed) problem.code = "operator-failed";
  return problem;
}

Problems judge_gpu_pod(const Install& install, const Workload& pod) {
  const cluster::Outcome& outcome = install.observation.at(pod.id());
  if (outcome.nodes().size() >= cluster::expected_pods(pod, install.question.nodes)) return {};
  const auto stuck = std::find_if(outcome.pods.begin(), outcome.pods.end(),
                                  [](const cluster::Pod& each) { return each.node.empty(); });
  Problem problem{.code = "gpu-node-full",
                  .workload = "the bundle",
                  .what = "leaves no room for a pod that asks for a whole GPU node; the scheduler says: " +
                          cluster::brief_reason(stuck == outcome.pods.end() ? outcome.refusal : stuck->unschedulable)};
  // Whatever holds a GPU is the likely cause; else it is the sum of all.
  for (const Workload& holder : install.question.set.workloads) {
    if (holder.gpus() == 0) continue;
    problem.component = holder.component;
    problem.workload = holder.id();
    problem.culprit = holder.pod_spec()["containers"];
    problem.culprit_text = cluster::gpu_resource;
    break;
  }
  return {problem};
}

// OLM brings a kind only once its Subscription is in, so the bundle's order counts.
Problems resources_before_their_kinds(const Stack& stack, const Install& install) {
  Problems problems;
  for (const operators::Made& made : install.effects.made) {
    if (!kube::Object(made.object).is_crd()) continue;
    for (const operators::Installed& each : stack.installed) {
      if (each.component == made.cause.component) break;
      if (!kube::Object(made.object).defines(kube::Object(each.object))) continue;
      problems.push_back({.code = "operator-missing",
                          .component = each.component,
                          .workload = operators::id_of(each.object),
                          .what = "is applied before any operator has brought its kind",
                          .advice = "give its component a dependencyRef on " + made.cause.component});
    }
  }
  return problems;
}

Problems symptoms_in(const Stack& stack, const Install& install) {
  Problems problems = resources_before_their_kinds(stack, install);
  for (const Workload& workload : install.workloads()) {
    if (workload.component == gpu_pod_component) {
      append(problems, judge_gpu_pod(install, workload));
      continue;
    }
    append(problems, cluster::judge(workload, belongs_of(stack, install, workload),
                                    install.observation.at(workload.id()), install.question.nodes));
  }
  for (Problem& problem : problems) {
    if (lacks_pods(problem)) problem.stranded = {problem.workload};
  }
  for (const operators::Complaint& complaint : install.effects.complaints) problems.push_back(problem_of(complaint));
  return problems;
}

// Those that the pods' own rules explain.
Problems expected_symptoms(const Stack& stack, Install install) {
  for (const Workload& workload : install.workloads())
    install.observation[workload.id()] =
        cluster::expected_outcome(workload, install.question.set.support, install.question.nodes);
  return symptoms_in(stack, install);
}

// Where a workload would run if its tolerations, and any selector of the tree's own, were right.
Strings mended_nodes(const Install& install, const Workload& workload, const Machines& machines) {
  const operators::Made* made = install.made(workload.id());
  const bool tree_selects =
      made == nullptr ? has_workload(install.question.set.workloads, workload.id())
                      : yaml::get_path(made->cause.resource, yaml::parse_path(made->selector_path)).size() > 0 &&
                            !made->selector_path.empty();
  const bool is_for_every_node = cluster::every_node_entry(workload).exists();
  Strings names;
  for (const operators::Machine& machine : machines) {
    const cluster::Node node = node_of(machine);
    const bool is_meant = is_for_every_node || (tree_selects && workload.is_daemon_set() && has_gpus(machine));
    if (is_meant || cluster::selects(workload.pod_spec(), node)) names.push_back(node.name());
  }
  if (workload.is_daemon_set()) return names;
  if (names.empty()) names.push_back(machines.front().name());
  names.resize(std::min(names.size(), workload.replicas()));
  return names;
}

// The install as it would be if every pod ran and every link held.
struct Mended {
  Install install{};
  Value missing_link{};  // The first that had to be supplied from outside.
};

Mended mend(const Stack& stack, Machines bare, const operators::Placer& place) {
  std::vector<operators::Installed> installed = stack.installed;
  Value missing;
  while (true) {
    operators::Effects effects = operators::settle(*stack.models, installed, bare, place);
    const Value link = first_broken_link(effects.machines);
    if (!link.exists() || !supply_link(link, installed, bare))
      return {install_of(stack, stack.set.workloads, std::move(effects)), missing};
    missing = missing.or_else(link);
  }
}

void drop_consequences(const Stack& stack, const Install& install, const Mended& mended, Problems& problems) {
  const Problems explained = expected_symptoms(stack, install);
  const Problems remaining = expected_symptoms(stack, mended.install);
  const auto is_in = [](const Problems& list, const Problem& problem) {
    return std::any_of(list.begin(), list.end(), [&](const Problem& each) {
      return each.workload == problem.workload && each.code == problem.code;
    });
  };
  Problems causes = problems;
  std::erase_if(causes, [&](const Problem& each) { return is_in(explained, each) && !is_in(remaining, each); });
  if (mended.missing_link.exists() || std::any_of(causes.begin(), causes.end(), is_error)) problems = std::move(causes);
}

// The problem that breaks the chain says so, and comes first.
void name_broken_link(const Stack& stack, const Value& link, const Mended& mended, Problems& problems) {
  const auto breaks_it = std::find_if(problems.begin(), problems.end(), [&](const Problem& each) {
    return is_error(each) && brings_link(link, mended.install.effects, each.workload);
  });
  const auto stops_an_operator = std::find_if(problems.begin(), problems.end(), [](const Problem& each) {
    return has({"operator-missing", "operator-failed"}, each.code);
  });
  const auto cause = breaks_it != problems.end() ? breaks_it : stops_an_operator;
  if (cause == problems.end()) return problems.push_back(missing_link(stack, mended.missing_link.or_else(link)));
  cause->what += fmt::format(". So {}, and no GPU pod can start", link["lack"].text());
  std::rotate(problems.begin(), cause, cause + 1);
}

// One field of a custom resource places many operands, and many DaemonSets wait for one label of an operator's.
void merge_by_cause(const Stack& stack, const Install& install, Problems& problems) {
  Problems merged;
  std::map<std::size_t, std::size_t> others;
  for (Problem& problem : problems) {
    const operators::Made* made = install.made(problem.workload);
    if (made != nullptr && problem.field != Problem::Field::other && is_error(problem)) {
      const std::string& path =
          problem.field == Problem::Field::toleration ? made->tolerations_path : made->selector_path;
      if (!path.empty()) problem.subject = fmt::format("{} {}", operators::id_of(made->cause.resource), path);
    }
    if (made != nullptr && problem.code == "critical-quota")
      problem.subject = operators::id_of(made->cause.resource) + " priorityClassName";
    if (problem.code == "daemonset-no-nodes" && !operators::advice_for(*stack.models, problem.culprit_text).empty())
      problem.subject = "label " + problem.culprit_text;
    const auto same = std::find_if(merged.begin(), merged.end(), [&](const Problem& each) {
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

Install with_causes_mended(const Stack& stack, const Machines& bare, const Install& install, const Problems& causes) {
  Strings stranded;
  for (const Problem& cause : causes) append(stranded, cause.stranded);
  const std::vector<Workload> seen = install.workloads();
  const auto nodes_for = [&](const Workload& workload, const Machines& machines) {
    const bool is_mended = has(stranded, workload.id()) || !has_workload(seen, workload.id());
    return is_mended ? mended_nodes(install, workload, machines) : allowed_nodes(workload, machines);
  };
  Install mended = mend(stack, bare, [&](const Value& object, const Machines& machines) {
                     return nodes_for(Workload::from(object, "default", ""), machines);
                   }).install;
  for (const Workload& workload : mended.workloads()) {
    const Strings nodes = nodes_for(workload, mended.effects.machines);
    const std::size_t count = workload.is_daemon_set() || nodes.empty() ? nodes.size() : workload.replicas();
    std::vector<cluster::Pod>& pods = mended.observation[workload.id()].pods;
    pods.resize(count);
    for (std::size_t i = 0; i < count; ++i) pods[i].node = nodes[i % nodes.size()];
  }
  return mended;
}

Problems causes_in(const Stack& stack, const Machines& bare, const Install& install) {
  Problems problems = symptoms_in(stack, install);
  const Value broken = first_broken_link(install.effects.machines);
  if (!broken.exists() && std::count_if(problems.begin(), problems.end(), lacks_pods) < 2) {
    merge_by_cause(stack, install, problems);
    return problems;
  }
  const Mended mended = mend(stack, bare, [&](const Value& object, const Machines& machines) {
    return mended_nodes(install, Workload::from(object, "default", ""), machines);
  });
  drop_consequences(stack, install, mended, problems);
  if (broken.exists()) name_broken_link(stack, broken, mended, problems);
  merge_by_cause(stack, install, problems);
  return problems;
}

}  // namespace aicr::kwok
