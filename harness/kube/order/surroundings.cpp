#include "harness/kube/order/surroundings.h"

#include <algorithm>

#include "harness/kube/operators/effects.h"
#include "harness/support/base/hash.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/yaml/json.h"

namespace aicr::order {
namespace {

// None if no step has the object.
std::optional<std::size_t> step_with(const Value& resource, const std::vector<const Contents*>& contents) {
  const kube::Object wanted(resource);
  const auto is_it = [&](const Item& item) {
    return item.object.kind() == wanted.kind() && item.object.name() == wanted.name();
  };
  for (std::size_t step = 0; step < contents.size(); ++step) {
    if (contents[step] != nullptr && std::any_of(contents[step]->items.begin(), contents[step]->items.end(), is_it))
      return step;
  }
  return std::nullopt;
}

Strings ids_provided_by(const Value& object) {
  Strings ids;
  for (const auto& named : contents_of({kube::Object(object)}, "", HookRules::helm, Origin::manifests).provisions)
    ids.push_back(named.first);
  return ids;
}

// A list of {step, id, clusterScoped}.
Value made_by_operators(const operators::Models& models, const Rollout& rollout,
                        const std::vector<const Contents*>& contents) {
  std::vector<operators::ReleaseObject> installed;
  for (std::size_t step = 0; step < contents.size(); ++step) {
    if (contents[step] == nullptr) continue;
    for (const Item& item : contents[step]->items) {
      const Value object = item.space.empty() ? item.object.document() : item.object.in_namespace(item.space);
      installed.push_back({object, rollout.steps()[step].component().name});
    }
  }
  Values provisions;
  for (const operators::Made& made : operators::assume_all_run(models, installed).made) {
    if (made.is_probe || kube::Object(made.object).is_workload()) continue;
    const std::optional<std::size_t> step = step_with(made.cause.resource, contents);
    if (!step) continue;
    const Value is_cluster_scoped = Value::boolean(made.object["spec"]["scope"].text() == "Cluster");
    for (const std::string& id : ids_provided_by(made.object))
      provisions.push_back(
          Value::map({{"step", Value::count(*step)}, {"id", id}, {"clusterScoped", is_cluster_scoped}}));
  }
  return Value::list(std::move(provisions));
}

std::string key_of(const operators::Models& models, const Rollout& rollout,
                   const std::vector<const Contents*>& contents) {
  std::string key = models.digest();
  for (std::size_t step = 0; step < contents.size(); ++step) {
    key += fmt::format("\n{} {}", rollout.steps()[step].name(), rollout.steps()[step].target_namespace);
    if (contents[step] == nullptr) continue;
    for (const Item& item : contents[step]->items) key += fmt::format(" {:x}", item.object.document().hash());
  }
  return sha256_hex(key);
}

}  // namespace

Surroundings surroundings_of(const operators::Models& models, const std::string& service, const Rollout& rollout,
                             const std::vector<const Contents*>& contents) {
  Surroundings surroundings{.service = service};
  for (const Value& definition : operators::platform_definitions(models, service))
    append(surroundings.standing, ids_provided_by(definition));
  // Running the models would take a third of a warm `charts check`.
  const Value provisions = yaml::read_json(DiskCache("provisions").get(key_of(models, rollout, contents), [&] {
    return yaml::to_json(made_by_operators(models, rollout, contents));
  }));
  for (const Value& made : provisions.items()) {
    const Step& step = rollout.steps().at(static_cast<std::size_t>(made["step"].as_integer()));
    surroundings.late.push_back({made["id"].text(), step.release, made["clusterScoped"].is_true()});
  }
  return surroundings;
}

}  // namespace aicr::order
