#include "harness/recipe/scenario/clauses.h"

#include <algorithm>

#include "harness/recipe/resolve/values.h"
#include "harness/support/yaml/reader.h"

namespace aicr::scenario {
namespace {

// These add to what the scenario gives. Any other flag replaces it.
bool accumulates(std::string_view flag) { return flag.starts_with("set") || flag == "dynamic"; }

Values as_list(const Value& arguments) {
  if (arguments.is_nothing()) return {};
  return arguments.is_list() ? arguments.items() : Values{arguments};
}

// The last part of `dotted` is a pattern.
bool has_field(const Value& entry, std::string_view dotted) {
  if (const std::size_t dot = dotted.find('.'); dot != std::string_view::npos)
    return has_field(entry[dotted.substr(0, dot)], dotted.substr(dot + 1));
  return std::ranges::any_of(entry.entries(), [&](const Entry& field) {
    return glob_matches(dotted, field.key) && !field.value.is_false() && field.value.or_absent().exists();
  });
}

class Treatment {
 public:
  Treatment(const tree::Catalog& catalog, const resolve::Recipe& recipe, const Scenario& scenario)
      : catalog_(catalog),
        recipe_(recipe),
        flags_(scenario.options.flags),
        recipe_flags_(scenario.spec["recipeFlags"]) {
    // From the overlays, not from the query, so that all queries with one recipe are treated alike.
    for (const Value& name : recipe.metadata["appliedOverlays"].items()) {
      const tree::Layer* overlay = catalog.overlay(name.text());
      for (std::size_t d = 0; overlay != nullptr && d < tree::dimension_count; ++d) {
        if (overlay->criteria.sets(d)) served_.values[d] = overlay->criteria[d];
      }
    }
    for (const Value& ref : recipe.components()) {
      if (resolve::is_enabled(ref)) enabled_.push_back({&ref, &catalog.component(ref["name"].text())});
    }
  }

  void apply(const Value& clause, bool may_replace) {
    const Value& when = clause["when"];
    const bool concerns_component = when["component"].exists() || when["validation"].exists() ||
                                    when["registryField"].exists() || when["unset"].exists();
    if (!fits_recipe(when, false)) {
      // To aicr's validations, a query that leaves a criterion open meets every condition on it.
      if (clause["refused"].exists() && !concerns_component && fits_recipe(when, true))
        possible_refusals_.push_back(clause.with("mayBeMade", Value::boolean(true)));
      return;
    }
    bool fits = !concerns_component;
    for (const Enabled& component : enabled_) {
      if (!concerns_component || !fits_component(when, component, !may_replace)) continue;
      const Value& ref = *component.ref;
      const std::string& name = ref["name"].text();
      for (const std::string& path :
           when["unset"].exists() ? take_unset_paths(ref, when["unset"].text()) : Strings{""}) {
        add_flags(clause["flags"], name, path, may_replace);
        fits = true;
      }
    }
    if (!fits) return;
    if (!concerns_component) add_flags(clause["flags"], "", "", may_replace);
    recipe_flags_ = yaml::merge(recipe_flags_, clause["recipeFlags"], yaml::Nulls::kept);
    if (clause["refused"].exists()) refusals_.push_back(clause);
  }

  Value to_value() const {
    Values refusals = refusals_;
    append(refusals, possible_refusals_);
    return Value::map(
        {{"flags", flags_}, {"recipeFlags", recipe_flags_}, {"refusals", Value::list(std::move(refusals))}});
  }

 private:
  struct Enabled {
    const Value* ref;
    const Value* entry;  // The registry's.
  };

  bool fits_recipe(const Value& when, bool open_fits) const {
    for (std::size_t d = 0; d < tree::dimension_count; ++d) {
      const Value& wanted = when[tree::dimension_names[d]];
      if (open_fits && !served_.sets(d)) continue;
      if (wanted.exists() && tree::canonical_value(d, wanted.text(), catalog_.rules) != served_[d]) return false;
    }
    const Values& applied = recipe_.metadata["appliedOverlays"].items();
    return !when["overlay"].exists() || std::any_of(applied.begin(), applied.end(), [&](const Value& name) {
      return glob_matches(when["overlay"].text(), name.text());
    });
  }

  bool runs_validation(const Value& entry, const Value& function, bool must_block) const {
    const auto is_met = [&](const Entry& condition) {
      const std::string actual = served_.to_value()[condition.key].text();
      return actual == tree::any || has(condition.value.item_texts(), actual);
    };
    const Values& validations = entry["validations"].items();
    return std::any_of(validations.begin(), validations.end(), [&](const Value& validation) {
      const Entries& conditions = validation["conditions"].entries();
      if (must_block && lower(validation["severity"].text()) != "error") return false;
      return validation["function"] == function && std::all_of(conditions.begin(), conditions.end(), is_met);
    });
  }

  bool fits_component(const Value& when, const Enabled& component, bool must_block) const {
    return std::ranges::all_of(when.entries(), [&](const Entry& condition) {
      const std::string_view key = condition.key;
      if (key == "component") return glob_matches(condition.value.text(), (*component.ref)["name"].text());
      if (key == "registryField") return has_field(*component.entry, condition.value.text());
      if (key == "unset") return (*component.entry)[condition.value.text()].exists();
      return key != "validation" || runs_validation(*component.entry, condition.value, must_block);
    });
  }

  // Those of the registry's list that neither the tree nor a flag so far gives a value.
  Strings take_unset_paths(const Value& ref, const std::string& list) const {
    const Value& entry = catalog_.component(ref["name"].text());
    Strings spellings = entry["valueOverrideKeys"].item_texts();
    spellings.push_back(ref["name"].text());
    Strings given;
    for (const Entry& flag : flags_.entries()) {
      for (const Value& argument : accumulates(flag.key) ? flag.value.items() : Values()) {
        const Strings target = split(split(argument.text(), '=').front(), ':');
        if (has(spellings, target.front())) given.push_back(target.back());
      }
    }
    const Value values = resolve::tree_values(catalog_, ref);
    Strings paths;
    for (const Value& item : entry[list].items()) {
      const std::string path = item["path"].or_else(item).text();
      if (!has(given, path) && !yaml::get_path(values, yaml::parse_path(path)).or_absent().exists())
        paths.push_back(path);
    }
    return paths;
  }

  void add_flags(const Value& flags, const std::string& component, const std::string& path, bool may_replace) {
    for (const Entry& flag : flags.entries()) {
      if (!accumulates(flag.key) && !may_replace && flags_[flag.key].exists()) continue;
      Values arguments = accumulates(flag.key) && !flag.value.is_nothing() ? flags_[flag.key].items() : Values();
      for (const Value& written : as_list(flag.value)) {
        const std::string text = replace_all(replace_all(written.spelling(), "{component}", component), "{path}", path);
        const Value argument = written.is_scalar() ? Value(text, written.where()) : written;
        if (std::find(arguments.begin(), arguments.end(), argument) == arguments.end()) arguments.push_back(argument);
      }
      Entries entries = flags_.entries();
      std::erase_if(entries, [&](const Entry& entry) { return entry.key == flag.key; });
      entries.push_back({flag.key, Value::list(std::move(arguments)).or_absent(), flag.where});
      flags_ = Value::map(std::move(entries));
    }
  }

  const tree::Catalog& catalog_;
  const resolve::Recipe& recipe_;
  tree::Criteria served_;
  std::vector<Enabled> enabled_;
  Value flags_;
  Value recipe_flags_;
  Values refusals_;
  Values possible_refusals_;
};

}  // namespace

Value treatment_of(const tree::Catalog& catalog, const Scenario& scenario, const resolve::Recipe& recipe) {
  static const Value required = yaml::read_builtin("harness/recipe/scenario/data/required-flags.yaml");
  Treatment treatment(catalog, recipe, scenario);
  for (const Value& clause : scenario.spec["recipes"].items()) treatment.apply(clause, true);
  if (scenario.spec["fillRequired"].is_true()) {
    for (const Value& clause : required.items()) treatment.apply(clause, false);
  }
  return treatment.to_value();
}

}  // namespace aicr::scenario
