#include "simulators/kwok/model_agreement.h"

#include <algorithm>

#include "harness/kube/operators/inventory.h"
#include "harness/support/base/hash.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/writer.h"
#include "simulators/kwok/bring_up.h"

namespace aicr::kwok {
namespace {

using kube::Object;

std::string shown(const Value& value) { return value.exists() ? shorten(yaml::to_inline(value), 160) : "none"; }

Value sorted_tolerations(const Value& tolerations) {
  std::map<std::string, Value> distinct;
  for (const Value& each : tolerations.items()) {
    const Value plain = each["operator"].text() == "Equal" ? each.without("operator") : each;
    distinct[yaml::to_json(plain)] = plain;
  }
  Values sorted;
  for (const auto& each : distinct) sorted.push_back(each.second);
  return Value::list(std::move(sorted));
}

class ModelCheck {
 public:
  ModelCheck(LiveCluster& cluster, const LiveStack& live, const LiveComponent& component, const operators::Model& model)
      : cluster_(cluster), live_(live), component_(component), model_(model), expected_(expected_effects(live.stack)) {}

  void run(ModelComparison& comparison, const kube::ObjectFindings& status_differences) {
    const Value own = *std::ranges::find_if(
        component_.controllers, [&](const Value& each) { return operators::is_selected(each, model_.workload); });
    Strings resources;
    bool has_sound_statuses = true;
    for (const operators::ReleaseObject& each : live_.stack.content.objects) {
      const std::string id = kube::id_of(each.object);
      const auto acting = expected_.operators.find(id);
      if (acting == expected_.operators.end() || acting->second != kube::id_of(own) ||
          Object(each.object).is_workload())
        continue;
      resources.push_back(id + " " + sha256_hex(yaml::to_json(each.object.without("metadata"))).substr(0, 12));
      has_sound_statuses =
          has_sound_statuses && std::ranges::count(status_differences, id, &kube::ObjectFinding::object) == 0;
    }
    if (resources.empty()) return;
    compare_objects();
    compare_labels(kube::id_of(own));

    append(comparison.differences, differences_);
    const helm::Chart chart = helm::Chart::of(live_.stack.plan->component(component_.name)->ref);
    const Value image = containers_to_run(own, component_.models).back()["image"];
    comparison.pins.push_back(Value::map({{"model", model_.name},
                                          {"rules", model_.rules_digest()},
                                          {"chart", after_last(chart.name, '/')},
                                          {"version", chart.version},
                                          {"image", image},
                                          {"digest", component_.digests[image.text()]},
                                          {"resources", Value::strings(resources)},
                                          {"agrees", Value::boolean(differences_.empty() && has_sound_statuses)}}));
  }

 private:
  void differ(const std::string& object, const std::string& what) {
    differences_.push_back({.code = "model-differs",
                            .component = component_.name,
                            .object = object,
                            .what = fmt::format("differs from the model {}: {}", model_.name, what)});
  }

  void compare_workloads(const Value& modelled, const Value& real) {
    const Value ours = outline_of(modelled);
    const Value theirs = outline_of(real);
    Strings parts;
    Strings fields = ours.keys();
    append(fields, theirs.keys());
    sort_unique(fields);
    for (const std::string& field : fields) {
      // A model names only the main image, and does not know the tag that an operator falls back on.
      const auto is_there = [&](const Value& image) {
        return contains(image.text(), "default") || has(theirs[field].item_texts(), image.text());
      };
      const bool is_same =
          field == "images" ? std::ranges::all_of(ours[field].items(), is_there) : ours[field] == theirs[field];
      if (!is_same)
        parts.push_back(fmt::format("it has the {} {}, not {}", field, shown(theirs[field]), shown(ours[field])));
    }
    if (!parts.empty()) differ(kube::id_of(modelled), join(parts, "; "));
  }

  void compare_objects() {
    Values unexpected = cluster_.made_by(component_.name);
    std::erase_if(unexpected, [](const Value& each) {
      return !Object(each).is_lasting_workload() && each["kind"].text() != "RuntimeClass";
    });
    for (const operators::Made& made : expected_.made) {
      if (made.is_probe || made.cause.operator_component != component_.name) continue;
      const auto is_it = [&](const Value& each) {
        return each["kind"] == made.object["kind"] &&
               glob_matches(made.real_name.empty() ? Object(made.object).name() : made.real_name, Object(each).name());
      };
      const auto found = std::ranges::find_if(unexpected, is_it);
      const Value real = found == unexpected.end() ? cluster_.get(made.object) : *found;
      if (found != unexpected.end()) unexpected.erase(found);
      if (made.cause.model != model_.name) continue;
      if (!real.exists()) differ(kube::id_of(made.object), "the real operator does not make it");
      if (real.exists() && Object(real).is_workload()) compare_workloads(made.object, real);
    }
    for (const Value& real : unexpected) differ(kube::id_of(real), "only the real operator makes it");
  }

  void compare_labels(const std::string& own) {
    const auto keys = expected_.own_labels.find(model_.name);
    Strings parts;
    for (const operators::Machine& machine :
         keys == expected_.own_labels.end() ? operators::Machines() : expected_.machines) {
      const Value real = cluster_.get(machine.node)["metadata"]["labels"];
      for (const std::string& key : keys->second) {
        const Value& modelled = machine.node["metadata"]["labels"][key];
        if (real[key] != modelled)
          add_once(parts, fmt::format("a node's label {} is {}, not {}", key, shown(real[key]), shown(modelled)));
      }
    }
    if (!parts.empty()) differ(own, some_of(parts));
  }

  LiveCluster& cluster_;
  const LiveStack& live_;
  const LiveComponent& component_;
  const operators::Model& model_;
  const operators::Effects& expected_;
  kube::ObjectFindings differences_;
};

}  // namespace

Value outline_of(const Value& workload) {
  const Value& pod = Object(workload).pod_template()["spec"];
  Strings images;
  for (const Value& container : Object(workload).containers()) images.push_back(container["image"].text());
  sort_unique(images);
  const Value& replicas = workload["spec"]["replicas"];
  return Value::map(
      {{"nodeSelector", pod["nodeSelector"].or_absent()},
       {"nodeAffinity", pod["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"].or_absent()},
       {"tolerations", sorted_tolerations(pod["tolerations"]).or_absent()},
       {"priorityClassName", pod["priorityClassName"].or_absent()},
       {"runtimeClassName", pod["runtimeClassName"].or_absent()},
       {"replicas", workload["kind"].text() == "DaemonSet" ? Value() : replicas.or_else(Value::integer(1))},
       {"images", Value::strings(images)}});
}

ModelComparison compare_with_models(LiveCluster& cluster, const LiveStack& live, const LiveComponent& component,
                                    const kube::ObjectFindings& status_differences) {
  ModelComparison comparison;
  for (const operators::Model* model : component.models) {
    if (component.runs_operator_of(*model))
      ModelCheck(cluster, live, component, *model).run(comparison, status_differences);
  }
  return comparison;
}

}  // namespace aicr::kwok
