#include "harness/recipe/engine/fit.h"

#include <algorithm>

#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"

namespace aicr::engine {
namespace {

constexpr std::size_t most_rounds = 4;
constexpr std::size_t queries_a_round = 3;
// A refusal hides every difference in what it refuses.
constexpr std::size_t weight_of_an_outcome = 1000;

// Trying a switch on the whole tree would take too long, so it is tried on a few queries that differ.
Extent focus_of(const Parity& parity) {
  Extent focus;
  for (const Disparity& disparity : parity.disparities) {
    const bool is_new = std::find(focus.queries.begin(), focus.queries.end(), disparity.example) == focus.queries.end();
    if (is_new && focus.queries.size() < queries_a_round) focus.queries.push_back(disparity.example);
  }
  return focus;
}

class Search {
 public:
  Search(const tree::TreePaths& paths, const ParityChecker& checker, Extent focus)
      : paths_(paths), checker_(checker), focus_(std::move(focus)) {}

  std::size_t distance_with(const Value& choices) const {
    try {
      std::size_t distance = 0;
      for (const Disparity& disparity : checker_.check(load_with(paths_, choices), focus_).disparities)
        distance += disparity.is_outcome ? weight_of_an_outcome : 1;
      return distance;
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::bad_input) throw;
      return SIZE_MAX;
    }
  }

  Value improve(Value choices, const tree::Rules& implied) const {
    const auto flipped = [&](const std::string& rule) {
      return choices.with(rule, choices[rule].exists() ? Value() : Value::boolean(!implied.follows(rule)));
    };
    const Strings rules = tree::rule_switches().keys();
    for (std::size_t distance = distance_with(choices); distance > 0;) {
      const std::size_t before = distance;
      const auto alone = parallel_map(rules, [&](const std::string& rule) { return distance_with(flipped(rule)); });
      for (std::size_t i = 0; i < rules.size(); ++i) {
        if (alone[i] >= before) continue;
        const std::size_t together = distance_with(flipped(rules[i]));
        if (together >= distance) continue;
        choices = flipped(rules[i]);
        distance = together;
      }
      if (distance == before) break;
    }
    return choices;
  }

 private:
  const tree::TreePaths& paths_;
  const ParityChecker& checker_;
  Extent focus_;
};

}  // namespace

tree::Catalog load_with(tree::TreePaths paths, const Value& choices) {
  paths.rule_choices = yaml::merge(paths.rule_choices, choices, yaml::Nulls::kept);
  tree::Catalog catalog = tree::load_catalog(paths);
  // What the harness does not know shows as a difference.
  catalog.unknown.clear();
  catalog.authority.compared = true;
  return catalog;
}

Fit fit_rules(const tree::TreePaths& paths, const ParityChecker& checker, const Extent& extent,
              const Value& first_choices) {
  const tree::Catalog catalog = load_with(paths, Value::map({}));
  Fit fit{first_choices, checker.check(first_choices.size() == 0 ? catalog : load_with(paths, first_choices), extent)};
  for (std::size_t round = 0; round < most_rounds && !fit.parity.disparities.empty(); ++round) {
    const Search search(paths, checker, focus_of(fit.parity));
    const Value choices = search.improve(fit.rule_choices, catalog.rules);
    if (choices == fit.rule_choices) break;
    fit = {choices, checker.check(load_with(paths, choices), extent)};
  }
  return fit;
}

std::string choices_to_text(const Value& rule_choices) {
  Strings on;
  Strings off;
  for (const Entry& choice : rule_choices.entries()) {
    if (choice.value.is_true()) on.push_back(choice.key);
    if (choice.value.is_false()) off.push_back(choice.key);
  }
  Strings parts;
  if (!on.empty()) parts.push_back("with " + some_of(on));
  if (!off.empty()) parts.push_back("without " + some_of(off));
  return join(parts, ", ");
}

}  // namespace aicr::engine
