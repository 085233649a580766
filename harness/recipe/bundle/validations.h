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

// One of its components names a function that the harness lacks, for criteria that the recipe meets. Whatever its
// severity, such a function may refuse the bundle.
bool needs_lacking_validation(const tree::Catalog& catalog, const resolve::Recipe& recipe);

// For each component of a finished plan of `recipe`. Throws Error for one that blocks. The others, and those that the
// harness lacks, add to the plan's warnings.
void run_validations(const resolve::Recipe& recipe, const Options& options, Plan& plan);
// Throws Error (could not run) if one that the harness lacks has the severity error.
void require_blocking_validations_run(const Plan& plan);

}  // namespace aicr::bundle
