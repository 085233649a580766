#include "simulators/kwok/demands.h"

#include "harness/recipe/constraint/expression.h"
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

// As the fields of a machine's `os`. A range, or a choice of several, names none.
Entries demanded_release(const resolve::Recipe& recipe) {
  Entries release;
  for (const auto& [field, name] : {std::pair("id", "OS.release.ID"), std::pair("version", "OS.release.VERSION_ID")}) {
    for (const std::string& written : demanded(recipe, name)) {
      const std::optional<constraint::Expression> wanted = constraint::parse_expression(written);
      if (!wanted || wanted->op > constraint::Operator::equal) continue;
      if (wanted->operand.find_first_of("<>!| ") == std::string::npos) release.push_back({field, wanted->operand});
    }
  }
  return release;
}

void meet_on(operators::Machines& machines, const Entries& release, const Strings& labels) {
  for (operators::Machine& machine : machines) {
    if (!has_gpus(machine)) continue;
    for (const Entry& field : release)
      machine.hardware = machine.hardware.with("os", machine.hardware["os"].with(field.key, field.value));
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
  const Entries release = demanded_release(recipe);
  const Strings labels = demanded_labels(recipe);
  meet_on(bare.machines, release, labels);
  for (Shape& shape : bare.other_shapes) meet_on(shape.machines, release, labels);
}

}  // namespace aicr::kwok
