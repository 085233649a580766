// Components that need another one first for a reason that no object shows, with no dependencyRefs that say so.
#include <algorithm>

#include "harness/checks/lint/stages.h"
#include "harness/support/expression/rules.h"
#include "harness/support/yaml/merge.h"

namespace aicr::lint {
namespace {

// Edges to disabled components order nothing.
std::vector<const Component*> awaited_by(const Recipe& recipe, const Component& component) {
  std::vector<const Component*> reached{&component};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const Value& edge : reached[i]->ref["dependencyRefs"].items()) {
      const auto next = recipe.components.find(edge.text());
      if (next != recipe.components.end() && std::ranges::count(reached, next->second) == 0)
        reached.push_back(next->second);
    }
  }
  return reached;
}

Value fields_of_manifests(const Component& component) {
  Strings fields;
  for (const Manifest& manifest : component.manifests) {
    for (const Value& document : manifest.documents)
      yaml::walk(document, [&](const yaml::Path&, const Value& value) { append(fields, value.keys()); });
  }
  return Value::strings(fields);
}

const std::vector<expression::Rule>& runtime_edges() {
  static const std::vector<expression::Rule> rules = [] {
    const expression::Language language({"values", "fieldsOfManifests"});
    std::vector<expression::Rule> parsed;
    for (const Value& row : facts()["runtimeEdges"].items()) parsed.push_back(language.rule(row));
    return parsed;
  }();
  return rules;
}

class EdgeCheck {
 public:
  EdgeCheck(Inspection& inspection, const Recipe& recipe, const Component& component)
      : inspection_(inspection), recipe_(recipe), component_(component) {}

  void run() {
    if (resolve::has_upstream_chart(component_.ref)) {
      check_subcharts(component_.values, "");
      check_subcharts(component_.values["global"], "global.");
    }
    for (const expression::Rule& edge : runtime_edges()) check_runtime_edge(edge);
  }

 private:
  bool waits_for(const Component& later, const Component& first) const {
    return std::ranges::count(awaited_by(recipe_, later), &first) > 0 || may_wait_unseen(inspection_, recipe_, later);
  }

  bool is_unordered(const Component* other) const {
    return other != nullptr && !waits_for(component_, *other) && !waits_for(*other, component_);
  }

  About about_edge_to(const Component& other) const {
    return {.component = component_.name(), .subject = other.name(), .recipes = recipe_.route->reach()};
  }

  void check_subcharts(const Value& values, std::string_view prefix) {
    for (const Entry& subchart : values.entries()) {
      for (const char* key : {"enabled", "install"}) {
        const Value& state = subchart.value[key];
        const Component* sibling = state.is_false() ? recipe_.find(subchart.key) : nullptr;
        if (!is_unordered(sibling)) continue;
        inspection_.report(
            "subchart-edge-missing", state.where(),
            fmt::format("'{0}' leaves {1} to the component '{2}' ({3}{1}.{4} is false), but does not wait for it",
                        component_.name(), subchart.key, sibling->name(), prefix, key),
            fmt::format("add '{}' to its dependencyRefs", sibling->name()), about_edge_to(*sibling));
      }
    }
  }

  bool is_in_base(const Component& component) const {
    return yaml::find_named(inspection_.catalog.base.spec()["componentRefs"], component.name()).exists();
  }

  void check_runtime_edge(const expression::Rule& edge) {
    const auto is_it = [&](const Value& name) { return Component::goes_by(component_.ref, name.text()); };
    if (std::ranges::none_of(edge.row["components"].items(), is_it)) return;
    const Component* first = recipe_.find(edge.row["after"].text());
    if (!is_unordered(first)) return;
    expression::Variables variables{{"values", component_.values}, {"fieldsOfManifests", fields_of_manifests(*first)}};
    if (!edge.apply(variables)) return;
    // The base cannot name a component that only an overlay adds, so the edge belongs in that overlay.
    const Component& blamed = is_in_base(component_) && !is_in_base(*first) ? *first : component_;
    inspection_.report("runtime-edge-missing", blamed.ref["name"].where(),
                       fmt::format("'{}' does not wait for '{}', which {}", component_.name(), first->name(),
                                   edge.row["which"].text()),
                       fmt::format("add '{}' to the dependencyRefs of '{}'", first->name(), component_.name()),
                       about_edge_to(*first));
  }

  Inspection& inspection_;
  const Recipe& recipe_;
  const Component& component_;
};

}  // namespace

bool may_wait_unseen(const Inspection& inspection, const Recipe& recipe, const Component& component) {
  return std::ranges::any_of(awaited_by(recipe, component),
                             [&](const Component* each) { return has(inspection.with_dropped_edges, each->name()); });
}

void check_edges(Inspection& inspection) {
  for (const Recipe& recipe : inspection.recipes) {
    for (const auto& named : recipe.components) EdgeCheck(inspection, recipe, *named.second).run();
  }
}

}  // namespace aicr::lint
