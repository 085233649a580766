#include "harness/kube/cluster/judge.h"

#include <algorithm>
#include <set>

#include "harness/kube/cluster/resources.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/reader.h"

namespace aicr::cluster {
namespace {

using kube::Belongs;
using kube::ObjectFinding;

template <typename Fits>
Nodes nodes_where(const Nodes& nodes, const Fits& fits) {
  Nodes found;
  std::copy_if(nodes.begin(), nodes.end(), std::back_inserter(found), fits);
  return found;
}

Nodes of_role(const Nodes& nodes, Role role) {
  return nodes_where(nodes, [&](const Node& node) { return node.role == role; });
}

const Value& placement_facts() {
  static const Value content = yaml::read_builtin("harness/kube/cluster/data/placement.yaml");
  return content;
}

std::string describe(const std::vector<Requirement>& requirements) {
  Strings texts;
  for (const Requirement& requirement : requirements) add_once(texts, shorten(requirement.text, 90));
  return texts.empty() ? "labels that no one node has together" : some_of(texts);
}

bool is_rightly_unmet(const Requirement& requirement, const Nodes& nodes) {
  const Value& foreign = placement_facts()["foreignLabels"][requirement.key];
  if (foreign.exists() && requirement.values == Strings{foreign.text()}) return true;
  if (matches_any(placement_facts()["optionalLabels"], requirement.key)) return true;
  return matches_any(placement_facts()["variantLabels"], requirement.key) &&
         std::any_of(nodes.begin(), nodes.end(),
                     [&](const Node& node) { return node.labels()[requirement.key].exists(); });
}

Role role_of(const Workload& workload, Belongs belongs, const Nodes& selected) {
  if (belongs == Belongs::gpu_nodes) return Role::accelerated;
  if (belongs == Belongs::system || belongs == Belongs::every_node) return Role::system;
  const std::string& asked = workload.pod_spec()["nodeSelector"][role_label].text();
  if (!asked.empty()) return asked == name_of(Role::accelerated) ? Role::accelerated : Role::system;
  // A Deployment may be confined to GPU nodes by mistake, so its own selector is not enough to put it there.
  const bool only_gpu_nodes = !selected.empty() && of_role(selected, Role::accelerated).size() == selected.size();
  const bool needs_gpu_nodes = workload.gpus() > 0 || (workload.is_daemon_set() && only_gpu_nodes);
  return belongs == Belongs::with_gpu_component || needs_gpu_nodes ? Role::accelerated : Role::system;
}

class Judge {
 public:
  Judge(const Workload& workload, Belongs belongs, const Outcome& outcome, const Nodes& nodes)
      : workload_(workload),
        spec_(workload.pod_spec()),
        outcome_(outcome),
        nodes_(nodes),
        selected_(nodes_where(nodes, [&](const Node& node) { return selects(spec_, node); })),
        every_node_(every_node_entry(workload)),
        belongs_(every_node_.exists() ? Belongs::every_node : belongs),
        role_(role_of(workload, belongs_, selected_)) {
    for (const Pod& pod : outcome.pods) {
      if (pod.node.empty()) continue;
      ++bound_;
      hosts_.insert(pod.node);
    }
  }

  kube::ObjectFindings run() {
    if (!outcome_.refusal.empty()) {
      report_refusal();
    } else if (workload_.is_daemon_set() && selected_.empty()) {
      if (belongs_ != Belongs::selected && belongs_ != Belongs::anywhere) report_no_nodes();
    } else {
      check_bound();
      if (workload_.is_daemon_set() && belongs_ != Belongs::anywhere) check_coverage();
      const bool is_free = belongs_ == Belongs::anywhere || belongs_ == Belongs::selected;
      if (!is_free && (!workload_.is_daemon_set() || role_ == Role::accelerated)) check_role();
    }
    return std::move(problems_);
  }

 private:
  ObjectFinding& add(Code code, std::string what, kube::Culprit culprit = {}) {
    return problems_.emplace_back(ObjectFinding{.code = code,
                                                .component = workload_.component,
                                                .object = workload_.id(),
                                                .what = std::move(what),
                                                .culprit = std::move(culprit)});
  }

  static void blame(ObjectFinding& problem, const std::vector<Requirement>& unmet) {
    if (unmet.empty()) return;
    problem.culprit = kube::Label{unmet.front().key};
    problem.written = unmet.front().written;
  }

  void report_refusal() {
    const bool quota = contains(outcome_.refusal, "insufficient quota to match these scopes");
    ObjectFinding& problem = add(quota ? Code("critical-quota") : Code("pod-refused"),
                                 "gets no pod; the API server says: " + outcome_.refusal);
    for (const char* key : {"priorityClassName", "serviceAccountName", "runtimeClassName"}) {
      if (!spec_[key].exists() || !contains(outcome_.refusal, spec_[key].text())) continue;
      problem.culprit = kube::Reference{spec_[key].text()};
      problem.written = spec_[key];
      return;
    }
  }

  void report_no_nodes() {
    const std::vector<Requirement> unmet = unmet_requirements(spec_, nodes_);
    const auto is_dormant = [&](const Requirement& each) { return is_rightly_unmet(each, nodes_); };
    if (std::any_of(unmet.begin(), unmet.end(), is_dormant)) {
      add("not-simulated", fmt::format("waits for nodes with {}, and there are none", describe(unmet)));
      return;
    }
    blame(add("daemonset-no-nodes", fmt::format("runs on no node: none has {}", describe(unmet)),
              kube::NodeSelector{role_}),
          unmet);
  }

  void check_bound() {
    const std::size_t expected = expected_pods(workload_, nodes_);
    if (bound_ >= expected) return;
    const auto stuck = std::find_if(outcome_.pods.begin(), outcome_.pods.end(),
                                    [](const Pod& pod) { return pod.node.empty() && !pod.unschedulable.empty(); });
    const std::string reason = stuck == outcome_.pods.end()
                                   ? "the rest were never made"
                                   : "the scheduler says: " + brief_reason(stuck->unschedulable);
    const bool tainted_out = !selected_.empty() && std::none_of(selected_.begin(), selected_.end(),
                                                                [&](const Node& node) { return allows(spec_, node); });
    const std::vector<Requirement> unmet = unmet_requirements(spec_, nodes_);
    const std::string needs = unmet.empty() ? "" : fmt::format(", for it needs {}", describe(unmet));
    const std::string what = fmt::format("has {} of {} bound{}; {}", bound_, count_of(expected, "pod"), needs, reason);
    ObjectFinding& problem = add("pod-unbound", what);
    if (!unmet.empty()) {
      blame(problem, unmet);
    } else if (tainted_out) {
      problem.culprit = kube::Tolerations{role_};
      problem.written = spec_["tolerations"];
    } else if (selected_.empty()) {
      problem.culprit = kube::NodeSelector{role_};
    } else {
      blame_requests(problem);
    }
  }

  void blame_requests(ObjectFinding& problem) const {
    const Requests requests = requests_of(spec_);
    for (const auto& request : requests) {
      const auto offers_it = [&](const Node& node) {
        return node.object["status"]["allocatable"][request.first].exists();
      };
      if (request.second == 0 || std::any_of(nodes_.begin(), nodes_.end(), offers_it)) continue;
      problem.culprit = kube::Reference{request.first};
      problem.written = spec_["containers"];
      problem.advice =
          fmt::format("no component supplies {}, so add its device plugin, or do not ask for it", request.first);
    }
  }

  // True if it has reported a selector that keeps the DaemonSet off nodes of this role.
  bool check_selected(Role role) {
    const Nodes wanted = of_role(nodes_, role);
    const std::size_t selected = of_role(selected_, role).size();
    if (selected == wanted.size()) return false;
    const std::vector<Requirement> unmet = unmet_requirements(spec_, wanted);
    const char* kind = role == Role::system ? "system" : "GPU";
    std::string what =
        selected == 0 ? fmt::format("never reaches a {} node", kind) : fmt::format("misses some {} nodes", kind);
    what += ": it needs " + describe(unmet);
    if (every_node_.exists())
      what += fmt::format(". It is {}, so {}", every_node_["what"].text(), every_node_["why"].text());
    // One that misses the system nodes was given the selector of the others.
    ObjectFinding& problem =
        add("daemonset-misses-nodes", what, kube::NodeSelector{role == Role::system ? Role::accelerated : role_});
    if (!unmet.empty() && unmet.front().key != role_label) blame(problem, unmet);
    return true;
  }

  // A DaemonSet serves the nodes where work runs. Whether it also covers a control plane is its own affair.
  void check_coverage() {
    if (belongs_ != Belongs::selected && check_selected(Role::accelerated)) return;
    if (belongs_ == Belongs::every_node && check_selected(Role::system)) return;
    for (const Node& node : selected_) {
      const Value taint = blocking_taint(spec_, node);
      if (!taint.exists() || node.role == Role::control_plane || (role_ == Role::accelerated && node.role != role_))
        continue;
      const std::string what = fmt::format("gets no pod on {} nodes: it does not tolerate {}",
                                           node.role == Role::system ? "system" : "GPU", taint_text(taint));
      add("daemonset-misses-nodes", what, kube::Tolerations{node.role}).written = spec_["tolerations"];
      return;
    }
  }

  // Where it may land counts like where it did, so that the verdict does not hang on the scheduler's scores.
  void check_role() {
    if (expected_pods(workload_, nodes_) == 0) return;
    const bool system = role_ == Role::system;
    const Nodes wrong = of_role(nodes_, system ? Role::accelerated : Role::system);
    const bool landed =
        std::any_of(wrong.begin(), wrong.end(), [&](const Node& node) { return hosts_.contains(node.name()); });
    const bool could = workload_.gpus() == 0 &&
                       std::any_of(wrong.begin(), wrong.end(), [&](const Node& node) { return allows(spec_, node); });
    if (!landed && !could) return;
    const std::string hook = workload_.hooks.empty() ? "" : fmt::format("(a {} hook) ", workload_.hooks.front());
    const std::string what = fmt::format("{}can land on a {} node: no selector keeps it on {} nodes", hook,
                                         system ? "GPU" : "system", system ? "system" : "GPU");
    // It is gone again within moments.
    const bool is_brief = !hook.empty() && kube::Object(workload_.object).runs_to_completion();
    add("wrong-node", what, kube::NodeSelector{role_}).is_minor = system && is_brief;
  }

  const Workload& workload_;
  const Value& spec_;
  const Outcome& outcome_;
  const Nodes& nodes_;
  Nodes selected_;
  Value every_node_;
  Belongs belongs_;
  Role role_;
  std::size_t bound_ = 0;
  std::set<std::string> hosts_;
  kube::ObjectFindings problems_;
};

}  // namespace

std::string taint_text(const Value& taint) {
  return fmt::format("{}{}{}:{}", taint["key"].text(), taint["value"].text().empty() ? "" : "=", taint["value"].text(),
                     taint["effect"].text());
}

std::string brief_reason(const std::string& reason) {
  return std::string(without_suffix(
      trim(reason.substr(0, std::min(reason.find(" no new claims"), reason.find(" preemption:")))), "."));
}

Value every_node_entry(const Workload& workload) {
  if (!workload.is_daemon_set()) return {};
  Strings programs;
  for (const Value& container : workload.pod_spec()["containers"].items()) {
    programs.push_back(container["image"].text());
    append(programs, container["command"].item_texts());
  }
  for (const Value& entry : placement_facts()["everyNode"].items()) {
    const auto is_its_program = [&](const std::string& program) { return matches_any(entry["programs"], program); };
    if (matches_any(entry["names"], workload.object["metadata"]["name"].text()) ||
        std::any_of(programs.begin(), programs.end(), is_its_program))
      return entry;
  }
  return {};
}

kube::ObjectFindings judge(const Workload& workload, Belongs belongs, const Outcome& outcome, const Nodes& nodes) {
  return Judge(workload, belongs, outcome, nodes).run();
}

}  // namespace aicr::cluster
