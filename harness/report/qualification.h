// How far each named recipe is qualified, and on what evidence.
#pragma once

#include <string>
#include <vector>

#include "harness/recipe/resolve/matrix.h"
#include "harness/report/check.h"
#include "harness/verdict/conclude/standing.h"

namespace aicr::report {

using verdict::Level;

struct RecipeStanding : verdict::Standing {
  std::string name;
  resolve::Recipe recipe;
  tree::Criteria criteria;
};

struct Qualification {
  std::string tree;
  std::vector<verdict::Verdict> checks;
  std::vector<RecipeStanding> recipes;
  Value rules_used{};
};

Qualification qualify_recipes(std::string tree, std::vector<verdict::Verdict> checks, const resolve::Matrix& matrix);

// The recipes of each service, then of each accelerator, with every accelerator in every row.
using Grid = std::map<std::string, std::map<std::string, std::vector<const RecipeStanding*>>>;
Grid grid_of(const Qualification& qualification);
Level lowest_level(const std::vector<const RecipeStanding*>& recipes);

// "42 named recipes: 35 simulated, 7 checked".
std::string levels_to_text(const Qualification& qualification);
Value qualification_to_value(const Qualification& qualification);
// Only errors, each once and a few for each check, unless `whole`; the checks' own commands show the rest.
std::string qualification_to_text(const Qualification& qualification, bool whole);
// For a CI job's summary.
std::string qualification_to_markdown(const Qualification& qualification);

}  // namespace aicr::report
