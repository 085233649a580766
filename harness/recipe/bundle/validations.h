// The functions that a registry entry's `validations` can name. data/validations.yaml defines them.
#pragma once

#include "harness/recipe/bundle/options.h"
#include "harness/recipe/resolve/recipe.h"

namespace aicr::bundle {

struct Plan;

// Those that the harness implements.
Strings validation_function_names();
// Where the validations stand that could refuse the recipe, but for its criteria. Equal recipes may differ in it.
Strings unmet_validations(const tree::Catalog& catalog, const resolve::Recipe& recipe);

// For each component of a finished plan of `recipe`. Throws Error for one that blocks, and (could not run) for one that
// could, and that the harness lacks. The others add to the plan's warnings.
void run_validations(const resolve::Recipe& recipe, const Options& options, Plan& plan);

}  // namespace aicr::bundle
