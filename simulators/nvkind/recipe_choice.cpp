#include "simulators/nvkind/recipe_choice.h"

#include <algorithm>
#include <tuple>

#include "harness/recipe/resolve/select.h"
#include "harness/support/base/wording.h"

namespace aicr::nvkind {
namespace {

using tree::Criteria;

Finding unserved_warning(const Value& written, const std::string& criterion, const std::string& recipe) {
  return {.code = "gpu-criterion-unserved",
          .severity = Severity::warning,
          .where = written.where(),
          .message = fmt::format("no overlay serves the {}, so {} shows nothing of it", criterion, recipe),
          .advice = "move it from `criteria` to `prefer`"};
}

class RecipeChooser {
 public:
  RecipeChooser(const scenario::Scenario& scenario, const tree::Catalog& catalog)
      : scenario_(scenario), catalog_(catalog), selector_(catalog) {
    for (std::size_t d = 0; d < tree::dimension_count; ++d) {
      stated_.values[d] = tree::known_value(d, written("criteria", d), catalog.known_values(), catalog.rules);
      if (stated_.sets(d)) continue;
      preferred_.values[d] = tree::canonical_value(d, written("prefer", d).text(), catalog.rules);
    }
  }

  RecipeChoice choose() const {
    std::vector<Criteria> candidates{completed_with(preferred_)};
    for (const tree::Layer& overlay : catalog_.overlays) candidates.push_back(completed_with(overlay.criteria));
    const Criteria query = std::ranges::min(candidates, {}, [&](const Criteria& each) { return distance_of(each); });
    const resolve::Layers leaves = selector_.select(query).leaves;

    RecipeChoice choice{query, leaves.empty() ? catalog_.base.name : leaves.back()->name};
    for (std::size_t d = 0; d < tree::dimension_count; ++d) {
      if (preferred_.sets(d) && query[d] != preferred_[d]) choice.left_out.push_back(criterion(preferred_, d));
    }
    if (preferred_.sets(tree::intent) && !query.sets(tree::intent)) {
      choice.warnings.push_back(
          unserved_warning(written("prefer", tree::intent), criterion(preferred_, tree::intent), choice.name));
      choice.warnings.back().advice = "add an overlay for it, or leave this scenario out";
    }
    for (const std::size_t d : unserved(query)) go_without(d, choice);
    return choice;
  }

 private:
  const Value& written(std::string_view field, std::size_t d) const {
    return scenario_.spec[field][tree::dimension_names[d]];
  }

  static std::string criterion(const Criteria& criteria, std::size_t d) {
    return fmt::format("{} {}", tree::dimension_names[d], criteria[d]);
  }

  std::vector<std::size_t> unserved(const Criteria& query) const {
    return resolve::uncovered_dimensions(query, resolve::applied_overlays(catalog_, selector_.select(query).leaves));
  }

  // The stated criteria and, where the scenario only has a preference, those of `offered` that an overlay serves.
  Criteria completed_with(const Criteria& offered) const {
    Criteria query = stated_;
    for (std::size_t d = 0; d < tree::dimension_count; ++d) {
      if (preferred_.sets(d)) query.values[d] = offered[d];
    }
    // Another OS or platform may stand in. Another intent would be another job.
    if (query[tree::intent] != preferred_[tree::intent]) query.values[tree::intent] = stated_[tree::intent];
    for (const std::size_t d : unserved(query)) query.values[d] = stated_[d];
    return query;
  }

  // From what the scenario asks for, the gravest difference first.
  std::tuple<std::size_t, bool, std::size_t, std::size_t> distance_of(const Criteria& query) const {
    std::size_t unmet = 0;
    for (std::size_t d = 0; d < tree::dimension_count; ++d) {
      if (preferred_.sets(d) && query[d] != preferred_[d]) ++unmet;
    }
    return {unserved(query).size(), !selector_.select(query).os_choices.empty(), unmet, query.specificity()};
  }

  // Earlier aicrs answer whatever they are asked, and later ones refuse a criterion that no overlay serves.
  void go_without(std::size_t d, RecipeChoice& choice) const {
    const bool aicr_refuses = catalog_.rules.follows("coverage-guard");
    if (d == tree::service || d == tree::intent || (aicr_refuses && d != tree::os)) refuse(d);
    choice.warnings.push_back(unserved_warning(written("criteria", d), criterion(stated_, d), choice.name));
    if (aicr_refuses) choice.query.values[d] = tree::any;
  }

  [[noreturn]] void refuse(std::size_t d) const {
    Strings of_service;
    for (const tree::Layer& overlay : catalog_.overlays) {
      if (overlay.criteria[tree::service] == stated_[tree::service]) of_service.push_back(overlay.name);
    }
    fail("gpu-no-recipe", written("criteria", d).where(),
         fmt::format("{} needs the {}, which none of the tree's recipes for this query serves; for the {} it has {}; "
                     "add an overlay, or run a scenario with other criteria",
                     scenario_.name, criterion(stated_, d), criterion(stated_, tree::service),
                     of_service.empty() ? "no overlay" : some_of(of_service, 8)));
  }

  const scenario::Scenario& scenario_;
  const tree::Catalog& catalog_;
  resolve::Selector selector_;
  Criteria stated_;
  Criteria preferred_;
};

}  // namespace

std::string RecipeChoice::describe() const {
  const std::string text = fmt::format("{} ({})", name, join(query.to_flags(), " "));
  return left_out.empty() ? text : fmt::format("{}; no overlay adds the {} to it", text, join(left_out, " or the "));
}

RecipeChoice choose_recipe(const scenario::Scenario& scenario, const tree::Catalog& catalog) {
  return RecipeChooser(scenario, catalog).choose();
}

}  // namespace aicr::nvkind
