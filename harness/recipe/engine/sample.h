// Which queries and bundles aicr is asked about: enough to hold every fact of the tree that it has not yet agreed on.
#pragma once

#include <unordered_set>

#include "harness/recipe/resolve/matrix.h"
#include "harness/recipe/scenario/bundler.h"

namespace aicr::engine {

// Each stands for one thing that both programs were seen to treat alike: a list of overlays, a recipe, a criteria value
// under a deployer, or the content of a file under a scenario or a deployer.
using Facts = std::unordered_set<std::uint64_t>;

struct SampledBundle {
  std::size_t query;
  const scenario::Bundler* bundler;
  bundle::Deployer deployer;
};

struct Sample {
  std::vector<std::size_t> queries{};
  std::vector<SampledBundle> bundles{};
  Facts facts{};  // Those that it adds.
};

// With no fact `agreed`, it also holds each distinct release under each scenario and deployer.
Sample choose_sample(const resolve::Matrix& matrix, const std::vector<const scenario::Bundler*>& bundlers,
                     const Facts& agreed);

// The harness has no answer of its own for a flag or deployer that only aicr has. In a sample, recipes with
// `recipeFlags` are left to aicr too.
bool is_comparable(const scenario::Bundler& bundler, const resolve::Recipe& recipe, bool in_sample);

// Why the harness refuses; empty if it does not.
std::string refusal_in(const std::function<void()>& attempt);

}  // namespace aicr::engine
