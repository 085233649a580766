// Settings that are lost by accident: to an overlay's name, to a values file that replaces theirs, or in a merge.
#include <algorithm>
#include <set>

#include "harness/checks/lint/stages.h"
#include "harness/recipe/resolve/values.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/merge.h"
#include "harness/support/yaml/writer.h"

namespace aicr::lint {
namespace {

using resolve::Layers;
using tree::Layer;

// Whatever a later layer replaces rather than adds to, by a name for messages.
using Settings = std::map<std::string, Value>;

void add_leaves(Settings& settings, const std::string& path, const Value& value) {
  if (!value.is_map()) settings[path] = value;
  for (const Entry& entry : value.entries()) add_leaves(settings, yaml::extend_path(path, entry.key), entry.value);
}

Settings settings_of(const Layer& layer) {
  Settings settings;
  for (const Entry& list : constraint_lists(layer.spec())) {
    for (const Value& constraint : list.value.items()) settings[constraint["name"].text()] = constraint["value"];
  }
  for (const Entry& phase : layer.spec()["validation"].entries()) {
    for (const Entry& field : phase.value.entries()) {
      if (!field.value.is_list()) settings[phase.key + "." + field.key] = field.value;
    }
  }
  for (const Value& ref : layer.spec()["componentRefs"].items()) {
    for (const Entry& field : ref.entries()) {
      const bool replaces = field.value.is_string() ? field.key != "name" && field.key != "type"
                                                    : field.key == "overrides" || field.key == "expectedResources";
      if (replaces) add_leaves(settings, yaml::extend_path(ref["name"].text(), field.key), field.value);
    }
  }
  return settings;
}

class Rivals {
 public:
  explicit Rivals(Inspection& inspection) : inspection_(inspection) {}

  // Swaps two leaves that only their names put in order, and sees what changes.
  void compare(const resolve::Route& route, std::size_t first, std::size_t second) {
    Layers swapped = route.leaves;
    std::swap(swapped[first], swapped[second]);
    const Layers otherwise = resolve::applied_overlays(inspection_.catalog, swapped);
    std::set<std::string> keys;
    for (const Layer* layer : resolve::chain_of(inspection_.catalog, *route.leaves[second])) {
      for (const auto& setting : of(layer)) keys.insert(setting.first);
    }
    for (const std::string& key : keys) {
      const Value won = last_of(route.applied, key);
      const Value lost = last_of(otherwise, key);
      if (won == lost || !won.exists() || !lost.exists()) continue;
      const Layer& loser = *route.leaves[first];
      const Layer& winner = *route.leaves[second];
      // Point at the --data file if there is one: that is the file which its user can change.
      const Value& blamed = loser.from_data && !winner.from_data ? lost : won;
      inspection_.report_once(
          "ambiguous-overlays", blamed.where(),
          fmt::format("'{}' and '{}' match the same queries equally well, so only their names decide that {} is {} "
                      "({}) and not {} ({})",
                      winner.name, loser.name, key, shorten(yaml::to_inline(won), 40), short_place(won.where()),
                      shorten(yaml::to_inline(lost), 40), short_place(lost.where())),
          "make one the other's base, or narrow its criteria", {.recipes = route.reach()});
    }
  }

 private:
  const Settings& of(const Layer* layer) {
    const auto [slot, fresh] = settings_.try_emplace(layer);
    if (fresh) slot->second = settings_of(*layer);
    return slot->second;
  }

  Value last_of(const Layers& applied, const std::string& key) {
    for (auto layer = applied.rbegin(); layer != applied.rend(); ++layer) {
      if (const auto found = of(*layer).find(key); found != of(*layer).end()) return found->second;
    }
    return {};
  }

  Inspection& inspection_;
  std::map<const Layer*, Settings> settings_;
};

// Absent if the file is missing or broken, which is reported elsewhere.
Value content_of(const tree::Tree& tree, const std::string& name) {
  try {
    const tree::TreeFile* file = tree.find(name);
    return file == nullptr ? Value() : tree.read_data(*file).content;
  } catch (const Error&) {
    return {};
  }
}

std::string standard_file(const Component& component) { return "components/" + component.name() + "/values.yaml"; }

// The settings of `earlier` that fall back to the default file's, or to nothing.
Strings settings_lost(const tree::Tree& tree, const Component& component, const Value& earlier) {
  Settings before;
  Settings after;
  Settings restated;
  add_leaves(before, "", content_of(tree, earlier.text()));
  add_leaves(after, "", component.values);
  add_leaves(restated, "", content_of(tree, component.ref["valuesFile"].text()));
  add_leaves(restated, "", component.ref["overrides"]);
  Strings lost;
  for (const auto& [path, value] : before) {
    if (!value.is_nothing() && !restated.contains(path) && after[path] != value) lost.push_back(path);
  }
  return lost;
}

void check_replaced_files(Inspection& inspection) {
  std::map<std::pair<const Component*, std::string>, Strings> lost_by_file;
  for (const Recipe& recipe : inspection.recipes) {
    for (const Layer* layer : recipe.route->applied) {
      for (const Value& ref : layer->spec()["componentRefs"].items()) {
        const Value& earlier = ref["valuesFile"];
        const auto found = recipe.components.find(ref["name"].text());
        if (!earlier.exists() || found == recipe.components.end()) continue;
        const Component& component = *found->second;
        const Value& final_file = component.ref["valuesFile"];
        if (earlier == final_file || !component.values.exists() || earlier.text() == standard_file(component)) continue;
        if (inspection.reported("ambiguous-overlays", final_file.where())) continue;
        const auto [lost, fresh] = lost_by_file.try_emplace({&component, earlier.text()});
        if (fresh) lost->second = settings_lost(*inspection.catalog.tree, component, earlier);
        if (lost->second.empty()) continue;
        inspection.report_once(
            "values-file-replaced", final_file.where(),
            fmt::format("this valuesFile of '{}' replaces {} ({}) rather than adding to it, and so loses {}",
                        component.name(), after_last(earlier.text(), '/'), short_place(earlier.where()),
                        some_of(lost->second)),
            "repeat what should stay", {.recipes = recipe.route->reach()});
      }
    }
  }
}

// Reports `entry` if it does not merge into `earlier` as its writer will have expected.
void check_entry(Inspection& inspection, const Component& component, const Entry& entry, const Value& earlier) {
  const auto report = [&](const std::string& surprise, std::string advice) {
    inspection.report_once("value-misplaced", entry.where,
                           fmt::format("'{}' of '{}' {}", entry.key, component.name(), surprise), std::move(advice),
                           about(component));
  };
  const Value& replaced = earlier[entry.key];
  for (const Entry& sibling : earlier.entries()) {
    if (replaced.exists() || lower(sibling.key) != lower(entry.key)) continue;
    return report(
        fmt::format("stands beside '{}' ({}) and does not replace it", sibling.key, short_place(sibling.where)),
        fmt::format("write '{}'", sibling.key));
  }
  if (replaced.entries().empty() || entry.value.is_map()) return;
  const std::string lost = fmt::format("all that {} sets under it", short_place(replaced.where()));
  if (!entry.value.is_nothing()) {
    return report(fmt::format("is {}, which replaces {}", describe(entry.value.kind()), lost),
                  "set one of the keys below it instead");
  }
  const std::string_view line = entry.where.line_text();
  if (contains(lower(line), "null") || contains(line, "~")) return;
  report("has nothing under it, which deletes " + lost, "remove the key, or write null if that is meant");
}

void check_merge(Inspection& inspection, const Component& component, const Value& earlier, const Value& later) {
  for (const Entry& entry : later.entries()) {
    check_entry(inspection, component, entry, earlier);
    if (earlier[entry.key].is_map()) check_merge(inspection, component, earlier[entry.key], entry.value);
  }
}

void check_value_merges(Inspection& inspection, const Component& component) {
  if (!component.values.exists()) return;
  Values parts = resolve::values_files(inspection.catalog, component.ref);
  parts.push_back(component.ref["overrides"]);
  Value merged;
  for (const Value& part : parts) {
    check_merge(inspection, component, merged, part);
    merged = yaml::merge(merged, part, yaml::Nulls::delete_existing);
  }
  for (const Entry& entry : component.values.entries()) {
    const bool is_path = contains(entry.key, ".") && !contains(entry.key, "/");
    // An umbrella chart may have a subchart of its own name, but then the keys below differ from those beside it.
    const bool is_wrapped = entry.key == component.name() &&
                            std::any_of(entry.value.entries().begin(), entry.value.entries().end(),
                                        [&](const Entry& inner) { return component.values[inner.key].exists(); });
    if (is_path) {
      inspection.report_once("value-misplaced", entry.where,
                             fmt::format("'{}' of '{}' is one key, not a path", entry.key, component.name()),
                             "nest its parts", about(component));
    } else if (is_wrapped) {
      inspection.report_once(
          "value-misplaced", entry.where,
          fmt::format("these values stand under the name '{}', where its chart does not look", entry.key),
          "move them up a level", about(component));
    }
  }
}

}  // namespace

void check_precedence(Inspection& inspection) {
  Rivals rivals(inspection);
  for (const Recipe& recipe : inspection.recipes) {
    const Layers& leaves = recipe.route->leaves;
    for (std::size_t second = 1; second < leaves.size(); ++second) {
      for (std::size_t first = second; first-- > 0;) {
        if (leaves[first]->criteria.specificity() == leaves[second]->criteria.specificity())
          rivals.compare(*recipe.route, first, second);
      }
    }
  }
  check_replaced_files(inspection);
  for (const Component& component : inspection.components) {
    check_value_merges(inspection, component);
    if (component.ref["valuesFile"].exists() || inspection.lost_file_holds(standard_file(component))) continue;
    if (content_of(*inspection.catalog.tree, standard_file(component)).size() == 0) continue;
    inspection.report(
        "values-not-read", component.ref["name"].where(),
        fmt::format("'{}' has no valuesFile, so aicr does not read {}", component.name(), standard_file(component)),
        fmt::format("add 'valuesFile: {}'", standard_file(component)), about(component));
  }
}

}  // namespace aicr::lint
