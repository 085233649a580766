#include "simulators/kwok/layouts.h"

#include <algorithm>

#include "harness/support/base/wording.h"

namespace aicr::kwok {
namespace {

using cluster::Node;
using cluster::Workload;
using kube::ObjectFinding;

Node combined(const Node& gpu_node, const Node& control_plane) {
  Node both = gpu_node;
  const Value labels = yaml::merge(control_plane.labels(), gpu_node.labels(), yaml::Nulls::kept);
  both.object = yaml::set_path(both.object, {"metadata", "labels"}, labels);
  for (const Value& taint : control_plane.taints().items()) both = both.with_taint(taint);
  return both;
}

// Then the user of such a cluster can add the toleration with the same flag.
bool takes_the_flag(const Stack& stack, const Workload& workload) {
  if (stack.options == nullptr) return true;
  const Values& own = workload.pod_spec()["tolerations"].items();
  const Values& given = stack.options->accelerated.tolerations.items();
  return std::all_of(given.begin(), given.end(),
                     [&](const Value& each) { return std::find(own.begin(), own.end(), each) != own.end(); });
}

// Where the tree gives some pod of the component a toleration of this very taint; empty if it gives none.
std::string path_that_tolerates(const Stack& stack, const Workload& workload, const Value& taint) {
  const bundle::Component* component = stack.plan ? stack.plan->component(workload.component) : nullptr;
  std::string found;
  if (component == nullptr) return found;
  yaml::walk(component->ref["overrides"], [&](const yaml::Path& path, const Value& value) {
    if (path.empty() || !contains(lower(path.back()), "toleration")) return;
    for (const Value& toleration : value.items()) {
      if (toleration["key"] == taint["key"]) found = yaml::format_path(path);
    }
  });
  return found;
}

}  // namespace

kube::ObjectFindings check_gpus_on_control_plane(const Stack& stack, const SettledCluster& settled) {
  const cluster::Nodes& nodes = settled.request.nodes;
  const auto first_of = [&](cluster::Role role) {
    return std::find_if(nodes.begin(), nodes.end(), [&](const Node& node) { return node.role == role; });
  };
  const auto gpu_node = first_of(cluster::Role::accelerated);
  const auto control_plane = first_of(cluster::Role::control_plane);
  if (!stack.bare.allows_gpus_on_control_plane || gpu_node == nodes.end() || control_plane == nodes.end()) return {};
  const Node both = combined(*gpu_node, *control_plane);

  kube::ObjectFindings problems;
  Strings left_to_the_flag;
  for (const Workload& workload : settled.request.set.workloads) {
    const Value& spec = workload.pod_spec();
    if (!workload.is_daemon_set() || !allows(spec, *gpu_node) || allows(spec, both)) continue;
    ObjectFinding problem{.code = "layout-unserved",
                          .component = workload.component,
                          .object = workload.id(),
                          .what = fmt::format("gets no pod on a control-plane node with GPUs, which {} allows: ",
                                              stack.criteria[tree::service])};
    const Value taint = cluster::blocking_taint(spec, both);
    if (!selects(spec, both)) {
      const std::vector<cluster::Requirement> unmet = cluster::unmet_requirements(spec, {both});
      problem.what += "it needs " + (unmet.empty() ? "other labels" : unmet.front().text);
      if (!unmet.empty()) problem.culprit = kube::Label{unmet.front().key};
    } else if (const std::string path = path_that_tolerates(stack, workload, taint); !path.empty()) {
      problem.what += fmt::format("it does not tolerate {}, though {} does", cluster::taint_text(taint), path);
      problem.culprit = kube::ValuesPath{path};
      problem.advice = "give the DaemonSet the same tolerations";
    } else if (takes_the_flag(stack, workload)) {
      add_once(left_to_the_flag, workload.component);
      continue;
    } else {
      problem.what += "it does not tolerate " + cluster::taint_text(taint) + ", and no flag can make it";
      problem.culprit = kube::Tolerations{kube::Role::accelerated};
    }
    problems.push_back(std::move(problem));
  }
  for (const std::string& component : left_to_the_flag) {
    problems.push_back({.code = "not-simulated",
                        .component = component,
                        .object = "a control-plane node with GPUs",
                        .what = "gets its DaemonSets only if --accelerated-node-toleration covers that node's taints"});
  }
  return problems;
}

}  // namespace aicr::kwok
