// Bundles recipes under one scenario, each with the flags that the scenario has for it.
#pragma once

#include "harness/recipe/bundle/plan.h"
#include "harness/recipe/scenario/scenario.h"

namespace aicr::scenario {

// How one recipe is to be bundled.
struct Request {
  resolve::Recipe recipe;  // Resolved again if the scenario has `recipeFlags` for it.
  const bundle::Planner* planner = nullptr;
  Value recipe_flags{};
  Values refusals{};  // The clauses that expect one. Those with `mayBeMade` only allow it.

  // The clause that expects this deployer to be refused; absent if none does.
  Value refusal_for(const bundle::Deployer& deployer) const;
};

// Safe to use from several threads. The catalog must outlive it.
class Bundler {
 public:
  // Leaves out what the scenario's `ifOffered` names and the user's aicr lacks.
  Bundler(const tree::Catalog& catalog, Scenario scenario, bundle::KustomizeBuilder build_kustomize = {},
          std::shared_ptr<const bundle::ManifestRenderer> renderer = std::make_shared<bundle::ManifestRenderer>());

  const tree::Catalog& catalog() const { return catalog_; }
  const Scenario& scenario() const { return scenario_; }
  const std::vector<bundle::Deployer>& deployers() const { return deployers_; }

  // Throws Error for a bad flag, or if the query is refused with its `recipeFlags`.
  Request request_for(const resolve::Recipe& recipe) const;
  // The same, where the recipe's `treatment_of` is at hand.
  Request request_for(const resolve::Recipe& recipe, const Value& treatment) const;
  bundle::Plan plan(const resolve::Recipe& recipe) const;

 private:
  const tree::Catalog& catalog_;
  Scenario scenario_;
  std::vector<bundle::Deployer> deployers_;
  bundle::KustomizeBuilder build_kustomize_;
  std::shared_ptr<const bundle::ManifestRenderer> renderer_;
  mutable Memo<Value, std::unique_ptr<bundle::Planner>, yaml::DataHash> planners_;
};

// The scenario less the flags and deployers that its `ifOffered` names and `aicr` lacks. Adds those to `left_out`.
Scenario as_offered(Scenario scenario, const tree::Engine& aicr, Strings* left_out = nullptr);

// The query that gave `recipe`, with further flags of `aicr recipe`.
tree::Criteria query_with(const resolve::Recipe& recipe, const Value& recipe_flags);

}  // namespace aicr::scenario
