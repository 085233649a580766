// A bundle that the user's aicr writes, as the files that `lay_out` gives.
#pragma once

#include "harness/recipe/bundle/bundle.h"

namespace aicr::bundle {

// The code of the Error (could not run) for a bundle that something unknown in the tree may change.
constexpr Code unknown_rule = "unknown-rule";

// All the flags as aicr takes them, in any working directory.
Strings to_arguments(const Options& options);
// Those for the helm bundle from which a plan is read.
Strings plan_arguments(const Options& options);

// A file has `wiring` unless it only repeats the plan, which was read from `helm`.
Files files_from_engine(const tree::Catalog& catalog, const Plan& plan, const Deployer& deployer,
                        const std::vector<tree::ReadyFile>& written, const std::vector<tree::ReadyFile>& helm);

}  // namespace aicr::bundle
