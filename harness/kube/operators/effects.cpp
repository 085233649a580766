#include "harness/kube/operators/effects.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "harness/kube/object/object.h"
#include "harness/kube/operators/model.h"
#include "harness/kube/operators/round.h"
#include "harness/support/base/finding.h"
#include "harness/support/yaml/reader.h"

namespace aicr::operators {
namespace {

// Several times the longest chain of the built-in models, which runs from OLM to NVSentinel.
constexpr int most_rounds = 60;
constexpr std::size_t most_made = 20'000;

Inventory inventory_of(const std::vector<ReleaseObject>& installed) {
  Inventory inventory;
  for (const ReleaseObject& one : installed)
    add_to(inventory, one.object, {.resource = one.object, .component = one.component});
  return inventory;
}

constexpr std::size_t steps_of_a_machine = 100'000;

template <typename Next>
Effects until_settled(const Models& models, Effects effects, const Next& next) {
  expression::Budget budget(limits::expression_steps + effects.machines.size() * steps_of_a_machine);
  models.unless_one_ran_away([&] {
    for (int round = 0; round < most_rounds && effects.made.size() < most_made; ++round) {
      Effects after = next(effects, budget);
      const bool has_settled = after.same_as(effects);
      effects = std::move(after);
      if (has_settled) return;
    }
    fail("model-invalid", {},
         "the operator models never settle; look in operators/ for a rule that undoes or feeds its own effect");
  });
  return effects;
}

}  // namespace

bool Effects::same_as(const Effects& other) const {
  return machines == other.machines && statuses == other.statuses &&
         std::equal(made.begin(), made.end(), other.made.begin(), other.made.end(),
                    [](const Made& a, const Made& b) { return a.object == b.object; });
}

Effects step(const Models& models, const std::vector<ReleaseObject>& installed, const Effects& before,
             const Placements& placements) {
  const Inventory inventory = inventory_of(installed);
  return until_settled(models, before, [&](const Effects& now, expression::Budget& budget) {
    return run_round(models, inventory, now, placements, budget);
  });
}

Effects settle(const Models& models, const std::vector<ReleaseObject>& installed, const Machines& bare,
               const Placer& place) {
  const Inventory inventory = inventory_of(installed);
  Values workloads;
  for (const ReleaseObject& one : installed) {
    if (kube::Object(one.object).is_workload()) workloads.push_back(one.object);
  }
  // Most rounds leave the machines as they are, and with them each workload's nodes.
  Machines machines;
  std::unordered_map<Value, Strings, yaml::DataHash> placed;
  return until_settled(models, {.machines = bare}, [&](const Effects& now, expression::Budget& budget) {
    if (std::exchange(machines, now.machines) != now.machines) placed.clear();
    Placements placements;
    const auto add = [&](const Value& workload) {
      const auto [slot, is_new] = placed.try_emplace(workload);
      if (is_new) slot->second = place(workload, machines);
      placements[kube::id_of(workload)] = slot->second;
    };
    for (const Value& workload : workloads) add(workload);
    for (const Made& made : now.made) {
      if (kube::Object(made.object).is_workload()) add(made.object);
    }
    return run_round(models, inventory, now, placements, budget);
  });
}

Effects assume_all_run(const Models& models, const std::vector<ReleaseObject>& installed) {
  static const Value imagined = yaml::read_builtin("harness/kube/operators/data/imagined-node.yaml");
  const Machine machine{
      .node = imagined["node"], .hardware = imagined["hardware"], .software = imagined["software"].item_texts()};
  Effects effects =
      settle(models, installed, {machine}, [&](const Value&, const Machines&) { return Strings{machine.name()}; });
  // The others may be about the imagined node.
  std::erase_if(effects.findings, [](const kube::ObjectFinding& one) { return one.code != "operator-missing"; });
  return effects;
}

}  // namespace aicr::operators
