// The bundle that a GPU scenario deploys.
#pragma once

#include "harness/recipe/bundle/bundle.h"
#include "harness/recipe/scenario/bundler.h"
#include "simulators/nvkind/recipe_choice.h"

namespace aicr::nvkind {

// A scenario's recipe, planned for Helm.
class ScenarioBundle {
 public:
  ScenarioBundle(const tree::Catalog& catalog, const scenario::Scenario& scenario);

  const RecipeChoice& choice() const { return choice_; }
  const bundle::Plan& plan() const { return plan_; }
  // With the user's aicr, the files are that program's own, its deploy.sh among them. Returns the digest, which covers
  // every file and no path.
  std::string write(const fs::path& folder) const;

 private:
  RecipeChoice choice_;
  scenario::Bundler bundler_;
  scenario::Request request_;
  bundle::Plan plan_;
};

}  // namespace aicr::nvkind
