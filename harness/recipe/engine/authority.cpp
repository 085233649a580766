#include "harness/recipe/engine/authority.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "harness/recipe/bundle/validations.h"
#include "harness/recipe/engine/aicr.h"
#include "harness/recipe/engine/fit.h"
#include "harness/recipe/engine/staging.h"
#include "harness/recipe/resolve/engine_routes.h"
#include "harness/recipe/resolve/resolve.h"
#include "harness/recipe/scenario/bundler.h"
#include "harness/support/base/wording.h"
#include "harness/support/cache/disk_cache.h"
#include "harness/support/yaml/json.h"

namespace aicr::engine {
namespace {

// What no comparison could vouch for; empty if there is nothing.
std::string first_unknown(const tree::Catalog& catalog) {
  if (catalog.unknown.empty()) return "";
  return fmt::format("{} ({})", catalog.unknown.front().subject, catalog.unknown.front().where.str());
}

void note_lacking_validations(tree::Authority& authority, const tree::Catalog& catalog) {
  const Strings known = bundle::validation_function_names();
  Strings lacking;
  for (const auto& named : catalog.registry) {
    for (const Value& validation : named.second["validations"].items()) {
      if (!has(known, validation["function"].text())) add_once(lacking, validation["function"].text());
    }
  }
  if (authority.agrees && !lacking.empty())
    authority.reason += fmt::format(", and itself renders the bundles that {} concerns", some_of(lacking));
}

bool aicr_loads(const tree::Catalog& catalog, const tree::Authority& authority) {
  for (const tree::Layer& overlay : catalog.overlays) {
    if (overlay.criteria.specificity() > 0) return resolve::ask_for_recipe(authority, overlay.criteria).refusal.empty();
  }
  return false;
}

// All that a comparison rests on, but for the tree.
std::string comparison_key(const tree::Catalog& catalog, const AuthoritySettings& settings) {
  Values parts{settings.program->digest(), catalog.rules.name, Value::strings(catalog.rules.switches)};
  for (const scenario::Scenario& scenario : settings.scenarios) {
    parts.push_back(scenario.spec);
    for (const bundle::Setting& setting : scenario.options.settings.structured) parts.push_back(setting.value);
  }
  return yaml::to_json(Value::list(std::move(parts)));
}

bool agrees(const Parity& parity) { return parity.disparities.empty() && parity.recipes > 0; }

Value outcome_of(const Fit& fit) {
  const Parity& parity = fit.parity;

  std::string reason =
      fmt::format("{} and {}", count_of(parity.recipes + parity.refusals, "query"), count_of(parity.bundles, "bundle"));
  if (!agrees(parity)) reason = "no recipe could be compared";
  if (!parity.disparities.empty()) {
    reason = fmt::format("it differs from the harness in {}, such as {}; `parity --pass-tree` shows them",
                         count_of(parity.disparities.size(), "place"), shorten(parity.disparities.front().title(), 80));
  }
  return Value::map({{"agrees", Value::boolean(agrees(parity))},
                     {"comparedFlags", Value::list(parity.flags)},
                     {"ruleChoices", fit.rule_choices},
                     {"reason", reason}});
}

Extent largest_recipe_of(const tree::Catalog& catalog) {
  const resolve::Matrix matrix = resolve::resolve_matrix(catalog);
  std::pair<std::size_t, std::size_t> largest{0, resolve::none};
  for (const auto& named : matrix.named) {
    const std::size_t size = matrix.recipe_for(named.second).components().size();
    if (largest.second == resolve::none || size > largest.first) largest = {size, named.second};
  }
  if (largest.second == resolve::none) return {};
  return {.queries = {matrix.axes.query(largest.second)}};
}

void remember_agreement(const std::string& basis, const Fit& fit) {
  const Parity& parity = fit.parity;
  const Value totals = Value::map({{"ruleChoices", fit.rule_choices},
                                   {"flags", Value::list(parity.flags)},
                                   {"queries", Value::count(parity.recipes + parity.refusals)},
                                   {"bundles", Value::count(parity.bundles)},
                                   {"facts", fmt::format("{:x}", fmt::join(parity.facts, " "))}});
  DiskCache("comparisons").put("agreement " + basis, yaml::to_json(totals));
}

// Absent if there has been none.
Value last_agreement(const std::string& basis) {
  const std::optional<std::string> stored = DiskCache("comparisons").get("agreement " + basis);
  return stored ? yaml::read_json(*stored) : Value();
}

// With an aicr that has agreed on an earlier state of the tree, only what is new since. None if it has not, or differs.
std::optional<Fit> compare_edits(const tree::TreePaths& paths, const tree::Catalog& catalog,
                                 const ParityChecker& checker, const Value& earlier) {
  if (!earlier.exists()) return std::nullopt;
  Facts agreed;
  for (const std::string& word : split_words(earlier["facts"].text())) agreed.insert(std::stoull(word, nullptr, 16));
  const Value& choices = earlier["ruleChoices"];
  Fit fit{choices, checker.check(choices.size() == 0 ? catalog : load_with(paths, choices), {.agreed = agreed})};
  if (!fit.parity.disparities.empty()) return std::nullopt;
  fit.parity.facts.merge(agreed);
  fit.parity.recipes += static_cast<std::size_t>(earlier["queries"].as_integer());
  fit.parity.bundles += static_cast<std::size_t>(earlier["bundles"].as_integer());
  for (const Value& flags : earlier["flags"].items()) {
    if (std::ranges::find(fit.parity.flags, flags) == fit.parity.flags.end()) fit.parity.flags.push_back(flags);
  }
  return fit;
}

Value comparison(const tree::TreePaths& paths, const tree::Catalog& catalog, const tree::Authority& authority,
                 const AuthoritySettings& settings, bool of_one_recipe) {
  const std::string basis = comparison_key(catalog, settings);
  const std::string key = fmt::format("{} {} {}", of_one_recipe, catalog.tree->digest(), basis);
  return yaml::read_json(DiskCache("comparisons").get(key, [&] {
    const ParityChecker checker(authority, settings.scenarios, settings.build_kustomize);
    const Value earlier = last_agreement(basis);
    std::optional<Fit> fit = of_one_recipe ? std::nullopt : compare_edits(paths, catalog, checker, earlier);
    if (!fit) {
      settings.log(fmt::format("asking {} about this tree; its answers are remembered", settings.program->name()));
      fit = fit_rules(paths, checker, of_one_recipe ? largest_recipe_of(catalog) : Extent{.agreed = Facts()},
                      earlier["ruleChoices"].or_else(Value::map({})));
    }
    if (!of_one_recipe && agrees(fit->parity)) remember_agreement(basis, *fit);
    return yaml::to_json(outcome_of(*fit));
  }));
}

void note_unshared_flags(tree::Authority& authority, const std::vector<scenario::Scenario>& scenarios) {
  Strings left_out;
  for (const scenario::Scenario& scenario : scenarios) scenario::as_offered(scenario, *authority.aicr, &left_out);
  Strings only_its_own;
  for (const scenario::Scenario& scenario : authority.agrees ? scenarios : std::vector<scenario::Scenario>()) {
    for (const Entry& flag : scenario.options.aicr_only) add_once(only_its_own, "--" + flag.key);
    for (const Value& name : scenario.spec["deployers"].items()) {
      if (!bundle::parse_deployer(name).is_implemented()) add_once(only_its_own, name.text());
    }
  }
  if (!only_its_own.empty()) authority.reason += ", and itself renders the scenarios with " + some_of(only_its_own);
  if (!left_out.empty())
    authority.reason += fmt::format("; the scenarios go without {}, which it lacks", some_of(left_out));
}

}  // namespace

tree::Authority uncompared_authority(std::shared_ptr<const tree::Engine> aicr,
                                     const std::vector<scenario::Scenario>& scenarios) {
  tree::Authority authority{std::move(aicr)};
  for (const scenario::Scenario& scenario : scenarios) {
    Values clauses = scenario.spec["recipes"].items();
    clauses.push_back(scenario.spec);
    for (const Value& clause : clauses) {
      for (const Entry& flag : clause["recipeFlags"].entries())
        authority.recipe_flags.emplace(flag.key, flag.value.text());
    }
  }
  // The harness's own matrix uses these, so they come first.
  for (const auto& [name, argument] : resolve::whole_tree_flags()) authority.recipe_flags[name] = argument;
  return authority;
}

tree::Authority find_authority(const tree::TreePaths& paths, const AuthoritySettings& settings) {
  const tree::Catalog catalog = tree::examine_catalog(paths);
  tree::Authority authority =
      uncompared_authority(make_aicr_engine(settings.program, catalog.tree, TreeSource::passed), settings.scenarios);
  authority.reason = settings.always_because;
  if (!catalog.faults.empty()) {
    if (!authority.reason.empty()) return authority;
    // Where both refuse the tree, the harness's errors are the ones with lines.
    if (!aicr_loads(catalog, authority)) return {.reason = "neither it nor aicr can load the tree"};
    authority.reason = "it accepts what the harness refuses at " + catalog.faults.front().where.str();
    return authority;
  }
  if (const std::string unknown = first_unknown(catalog); authority.reason.empty() && !unknown.empty())
    authority.reason = "the harness does not know " + unknown;
  // Even where aicr does the work, goldens say what follows from its switches in the harness's words.
  const bool needs_only_switches = !authority.reason.empty();
  if (needs_only_switches && settings.scenarios.empty()) return authority;
  const Value outcome = comparison(paths, catalog, authority, settings, needs_only_switches);
  authority.rule_choices = outcome["ruleChoices"];
  if (!needs_only_switches) {
    authority.compared = true;
    authority.agrees = outcome["agrees"].is_true();
    authority.compared_flags = outcome["comparedFlags"].items();
    authority.reason = outcome["reason"].text();
  }
  note_lacking_validations(authority, catalog);
  note_unshared_flags(authority, settings.scenarios);
  return authority;
}

}  // namespace aicr::engine
