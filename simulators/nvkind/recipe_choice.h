// Which of a tree's recipes a GPU scenario deploys.
#pragma once

#include "harness/recipe/scenario/scenario.h"

namespace aicr::nvkind {

struct RecipeChoice {
  tree::Criteria query;
  std::string name;    // Of its most specific overlay.
  Strings left_out{};  // The preferences that it does not meet: "platform kubeflow".
  Findings warnings{};

  std::string describe() const;
};

// The recipe that serves the scenario's `criteria` and most of what it would `prefer`. Throws Error if there is none.
RecipeChoice choose_recipe(const scenario::Scenario& scenario, const tree::Catalog& catalog);

}  // namespace aicr::nvkind
