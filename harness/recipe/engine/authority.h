// Decides, for a tree, whether the harness's own rules may stand in for the user's aicr.
#pragma once

#include <functional>

#include "harness/recipe/bundle/plan.h"
#include "harness/recipe/engine/program.h"
#include "harness/recipe/scenario/scenario.h"

namespace aicr::engine {

struct AuthoritySettings {
  std::shared_ptr<const Program> program;
  std::vector<scenario::Scenario> scenarios{};  // The golden ones, which give the deployers and flags to compare.
  bundle::KustomizeBuilder build_kustomize{};
  std::string always_because{};  // If not empty, aicr does the work without any comparison, for this reason.
  std::function<void(std::string_view)> log{};
};

// aicr for this tree, not yet compared with anything.
tree::Authority uncompared_authority(std::shared_ptr<const tree::Engine> aicr,
                                     const std::vector<scenario::Scenario>& scenarios);

// Compares the two on a covering sample, and after an edit only on what that reaches.
// Throws Error (could not run) if aicr does not work.
tree::Authority find_authority(const tree::TreePaths& paths, const AuthoritySettings& settings);

}  // namespace aicr::engine
