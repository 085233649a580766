#include "harness/kube/order/surroundings.h"

#include <algorithm>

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

}  // namespace

Surroundings surroundings_of(const std::string& service, const Values& standing, const operators::Effects& effects,
                             const Rollout& rollout, const std::vector<const Contents*>& contents) {
  Surroundings surroundings{.service = service};
  for (const Value& definition : standing) append(surroundings.standing, ids_provided_by(definition));
  for (const operators::Made& made : effects.made) {
    if (made.is_probe || kube::Object(made.object).is_workload()) continue;
    const std::optional<std::size_t> step = step_with(made.cause.resource, contents);
    if (!step) continue;
    const bool is_cluster_scoped = made.object["spec"]["scope"].text() == "Cluster";
    for (const std::string& id : ids_provided_by(made.object))
      surroundings.late.push_back({id, rollout.steps()[*step].release, is_cluster_scoped});
  }
  return surroundings;
}

}  // namespace aicr::order
