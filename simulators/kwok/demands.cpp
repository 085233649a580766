#include "simulators/kwok/demands.h"

#include "harness/recipe/constraint/snapshot.h"

namespace aicr::kwok {
namespace {

Strings demanded(const resolve::Recipe& recipe, std::string_view name) {
  Strings values;
  for (const Value& list : {recipe.body["constraints"], recipe.body["validation"]["readiness"]["constraints"]}) {
    const std::string_view value = trim(yaml::find_named(list, name)["value"].text());
    if (!value.empty()) values.emplace_back(value);
  }
  return values;
}

void set_release(operators::Machine& machine, const resolve::Recipe& recipe) {
  for (const auto& [field, name] : {std::pair("id", "OS.release.ID"), std::pair("version", "OS.release.VERSION_ID")}) {
    for (const std::string& written : demanded(recipe, name)) {
      const std::string value(trim(without_prefix(written, "==")));
      if (value.find_first_of("<>!| ") != std::string::npos) continue;
      machine.hardware = machine.hardware.with("os", machine.hardware["os"].with(field, Value(value)));
    }
  }
}

void meet_on(operators::Machines& machines, const resolve::Recipe& recipe) {
  const Strings labels = demanded_labels(recipe);
  for (operators::Machine& machine : machines) {
    if (!has_gpus(machine)) continue;
    set_release(machine, recipe);
    for (const std::string& label : labels) {
      const Strings parts = split(label, '=');
      if (label.starts_with('!')) {
        set_label(machine, label.substr(1), {});
      } else if (parts.size() == 2) {
        set_label(machine, parts.front(), Value(parts.back()));
      }
    }
  }
}

}  // namespace

Strings demanded_labels(const resolve::Recipe& recipe) { return demanded(recipe, constraint::gpu_nodes_label); }

void meet_demands(BareCluster& bare, const resolve::Recipe& recipe) {
  meet_on(bare.machines, recipe);
  for (Shape& shape : bare.other_shapes) meet_on(shape.machines, recipe);
}

}  // namespace aicr::kwok
