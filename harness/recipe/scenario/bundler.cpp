#include "harness/recipe/scenario/bundler.h"

#include <algorithm>

#include "harness/recipe/resolve/engine_routes.h"
#include "harness/recipe/scenario/clauses.h"

namespace aicr::scenario {

Value Request::refusal_for(const bundle::Deployer& deployer) const {
  const auto found = std::find_if(refusals.begin(), refusals.end(), [&](const Value& clause) {
    return !clause["deployers"].exists() || has(clause["deployers"].item_texts(), deployer.name);
  });
  return found == refusals.end() ? Value() : *found;
}

Scenario as_offered(Scenario scenario, const tree::Engine& aicr, Strings* left_out) {
  for (const std::string& name : scenario.spec["ifOffered"].item_texts()) {
    const bool is_flag = scenario.options.flags[name].exists();
    if (aicr.offers(is_flag ? "--" + name : name)) continue;
    if (left_out != nullptr) add_once(*left_out, is_flag ? "--" + name : name);
    Values deployers = scenario.spec["deployers"].items();
    std::erase(deployers, Value(name));
    scenario.spec = scenario.spec.with("deployers", Value::list(std::move(deployers)).or_absent());
    scenario.options = bundle::parse_options(scenario.options.flags.without(name), scenario.options.folder);
  }
  return scenario;
}

tree::Criteria query_with(const resolve::Recipe& recipe, const Value& recipe_flags) {
  tree::Criteria query = tree::Criteria::from_value(recipe.criteria);
  if (const Value& profile = recipe.metadata["selectedProfile"]; profile.exists())
    query.profile = profile["name"].text() + "=" + profile["value"].text();
  for (const Entry& flag : recipe_flags.entries()) query.recipe_flags[flag.key] = flag.value.text();
  return query;
}

Bundler::Bundler(const tree::Catalog& catalog, Scenario scenario, bundle::KustomizeBuilder build_kustomize,
                 std::shared_ptr<const bundle::ManifestRenderer> renderer)
    : catalog_(catalog),
      scenario_(std::move(scenario)),
      build_kustomize_(std::move(build_kustomize)),
      renderer_(std::move(renderer)) {
  if (catalog.authority.aicr) scenario_ = as_offered(std::move(scenario_), *catalog.authority.aicr);
  for (const Value& name : scenario_.spec["deployers"].items()) deployers_.push_back(bundle::parse_deployer(name));
}

Request Bundler::request_for(const resolve::Recipe& recipe) const {
  return request_for(recipe, treatment_of(catalog_, scenario_, recipe));
}

Request Bundler::request_for(const resolve::Recipe& recipe, const Value& treatment) const {
  Request request{recipe, nullptr, treatment["recipeFlags"].or_absent(), treatment["refusals"].items()};
  const bool resolves_again = request.recipe_flags.exists();
  if (resolves_again)
    request.recipe = resolve::resolve_for_whole_tree(catalog_, query_with(recipe, request.recipe_flags));
  const Value key = Value::list({treatment["flags"], Value::boolean(resolves_again)});
  request.planner =
      planners_
          .get(key,
               [&] {
                 bundle::Options options = bundle::parse_options(treatment["flags"], scenario_.options.folder);
                 for (std::size_t i = 0; i < deployers_.size(); ++i) {
                   const Value& name = scenario_.spec["deployers"].items()[i];
                   if (!deployers_[i].is_implemented()) options.aicr_only.push_back({name.text(), name, name.where()});
                 }
                 // The comparison with aicr leaves such recipes to it.
                 if (resolves_again && catalog_.authority.aicr)
                   options.aicr_only.push_back({"recipeFlags", request.recipe_flags});
                 return std::make_unique<bundle::Planner>(catalog_, std::move(options), build_kustomize_, renderer_);
               })
          .get();
  return request;
}

bundle::Plan Bundler::plan(const resolve::Recipe& recipe) const {
  const Request request = request_for(recipe);
  return request.planner->plan(request.recipe);
}

}  // namespace aicr::scenario
