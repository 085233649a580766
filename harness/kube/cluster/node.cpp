#include "harness/kube/cluster/node.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/kube/object/selector.h"
#include "harness/support/yaml/merge.h"

namespace aicr::cluster {
namespace {

const Values& required_terms(const Value& pod_spec) {
  return pod_spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"]
      .items();
}

bool meets(const Value& term, const Node& node) {
  const Values& on_labels = term["matchExpressions"].items();
  const Values& on_name = term["matchFields"].items();
  return on_labels.size() + on_name.size() > 0 &&
         std::all_of(on_labels.begin(), on_labels.end(),
                     [&](const Value& e) { return kube::label_meets(e, node.labels()[e["key"].text()]); }) &&
         std::all_of(on_name.begin(), on_name.end(),
                     [&](const Value& e) { return kube::label_meets(e, node.object["metadata"]["name"]); });
}

bool tolerates(const Value& toleration, const Value& taint) {
  const auto open_or_equal = [&](const char* field) {
    return toleration[field].text().empty() || toleration[field].text() == taint[field].text();
  };
  return open_or_equal("key") && open_or_equal("effect") &&
         (toleration["operator"].text() == "Exists" || toleration["value"].text() == taint["value"].text());
}

}  // namespace

Node Node::with_taint(const Value& taint) const {
  Values all = taints().items();
  all.push_back(taint);
  return {role, yaml::set_path(object, {"spec", "taints"}, Value::list(std::move(all)))};
}

bool selects(const Value& pod_spec, const Node& node) {
  const Values& terms = required_terms(pod_spec);
  return kube::has_labels(node.labels(), pod_spec["nodeSelector"]) &&
         (terms.empty() ||
          std::any_of(terms.begin(), terms.end(), [&](const Value& term) { return meets(term, node); }));
}

Value blocking_taint(const Value& pod_spec, const Node& node) {
  const Values& tolerations = pod_spec["tolerations"].items();
  for (const Value& taint : node.taints().items()) {
    if (taint["effect"].text() == "PreferNoSchedule") continue;
    if (std::none_of(tolerations.begin(), tolerations.end(),
                     [&](const Value& toleration) { return tolerates(toleration, taint); }))
      return taint;
  }
  return {};
}

bool allows(const Value& pod_spec, const Node& node) {
  return selects(pod_spec, node) && !blocking_taint(pod_spec, node).exists();
}

std::vector<Requirement> unmet_requirements(const Value& pod_spec, const Nodes& nodes) {
  std::vector<Requirement> unmet;
  const auto no_node = [&](const auto& fits) { return std::none_of(nodes.begin(), nodes.end(), fits); };
  for (const Entry& wanted : pod_spec["nodeSelector"].entries()) {
    if (no_node([&](const Node& node) { return kube::has_labels(node.labels(), Value::map({wanted})); }))
      unmet.push_back({wanted.key, wanted.key + "=" + wanted.value.text(), wanted.value, {wanted.value.text()}});
  }
  const Values& terms = required_terms(pod_spec);
  for (const Value& term : terms) {
    if (!no_node([&](const Node& node) { return meets(term, node); })) return unmet;
  }
  for (const Value& term : terms) {
    for (const Value& expression : term["matchExpressions"].items()) {
      const std::string& key = expression["key"].text();
      if (!no_node([&](const Node& node) { return kube::label_meets(expression, node.labels()[key]); })) continue;
      const Strings values = expression["values"].item_texts();
      const std::string operands = values.empty() ? "" : fmt::format(" [{}]", join(values, ", "));
      unmet.push_back({key, fmt::format("{} {}{}", key, expression["operator"].text(), operands), expression, values});
    }
  }
  return unmet;
}

}  // namespace aicr::cluster
