#include "simulators/kwok/health_checks.h"

#include <algorithm>

namespace aicr::kwok {
namespace {

class SnapshotMaker {
 public:
  SnapshotMaker(const Stack& stack, const SettledCluster& settled, const operators::Placements& placements)
      : stack_(stack), settled_(settled), placements_(placements) {}

  health::Snapshot make() {
    for (const cluster::Node& node : settled_.request.nodes) snapshot_.add(node.object, {});
    for (const Value& definition : stack_.platform_definitions) snapshot_.add(definition, {});
    for (const operators::ReleaseObject& each : stack_.installed) {
      const health::Origin origin = origin_of(each.component, false);
      add(each.object, origin);
      if (!kube::Object(each.object).is_built_in() && has(stack_.unmodelled, kube::id_of(each.object)))
        snapshot_.mark_unmodelled(each.object, origin);
    }
    for (const operators::Made& made : settled_.effects.made) {
      if (!made.is_probe) add(made.object, origin_of(made.cause.component, true));
    }
    for (const std::string& component : stack_.unrendered)
      snapshot_.mark_incomplete(component, "its chart was not rendered");
    return std::move(snapshot_);
  }

 private:
  health::Origin origin_of(const std::string& name, bool by_operator) const {
    const bundle::Component* component = stack_.plan ? stack_.plan->component(name) : nullptr;
    return {name, component != nullptr ? component->target_namespace() : "", by_operator};
  }

  void add(const Value& object, const health::Origin& origin) {
    const std::string id = kube::id_of(object);
    if (const auto status = settled_.effects.statuses.find(id); status != settled_.effects.statuses.end())
      return snapshot_.add(object.with("status", status->second), origin);
    const auto placed = placements_.find(id);
    if (placed == placements_.end()) return snapshot_.add(object, origin);
    const std::size_t running = placed->second.size();
    const std::size_t expected =
        cluster::expected_pods(cluster::Workload::from(object, "default", ""), settled_.request.nodes);
    snapshot_.add(object, origin, {.running = running, .pending = expected - std::min(running, expected)});
  }

  const Stack& stack_;
  const SettledCluster& settled_;
  const operators::Placements& placements_;
  health::Snapshot snapshot_;
};

}  // namespace

health::Outcome run_health_checks(const Stack& stack, const SettledCluster& settled,
                                  const operators::Placements& placements) {
  health::Outcome all;
  if (!stack.plan || stack.checks == nullptr) return all;
  const health::Snapshot snapshot = SnapshotMaker(stack, settled, placements).make();
  for (const bundle::Component* component : stack.plan->components) {
    const health::Outcome outcome = stack.checks->run(component->ref, snapshot);
    append(all.faults, outcome.faults);
    append(all.failures, outcome.failures);
    append(all.limits, outcome.limits);
    all.evaluated += outcome.evaluated;
  }
  return all;
}

}  // namespace aicr::kwok
