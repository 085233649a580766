// The fewest bundles that between them hold every distinct release.
#pragma once

#include "harness/recipe/bundle/plan.h"

namespace aicr::engine {

// A number for each of the plan's releases, equal for two that install the same in the same way.
std::vector<std::uint64_t> release_identities(const bundle::Plan& plan);

// The positions of a few of `sets` that together have every member of any. The same on every run.
std::vector<std::size_t> cover_of(const std::vector<std::vector<std::uint64_t>>& sets);

}  // namespace aicr::engine
