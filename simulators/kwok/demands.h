// What a recipe's constraints demand of GPU nodes. aicr refuses any other cluster, so the simulated one has it.
#pragma once

#include "harness/recipe/resolve/recipe.h"
#include "simulators/kwok/profiles.h"

namespace aicr::kwok {

// Each is "key=value", or "!key" for a label that no GPU node may have.
Strings demanded_labels(const resolve::Recipe& recipe);

// Gives the GPU nodes of every shape those labels, and the OS release that the recipe names exactly.
void meet_demands(BareCluster& bare, const resolve::Recipe& recipe);

}  // namespace aicr::kwok
