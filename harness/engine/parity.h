// Compares the harness with the real program: one query for each distinct recipe and each refusal, and their bundles.
#pragma once

#include "harness/bundle/plan.h"
#include "harness/diff/value_diff.h"
#include "harness/resolve/matrix.h"
#include "harness/scenario/scenario.h"

namespace aicr::engine {

// One difference, once for all the recipes and bundles that show it. `before` is aicr's side, `after` the harness's.
struct Disparity {
  std::string subject;  // "recipe", or a bundle's file without its folder's number.
  diff::Difference difference;
  Strings recipes{};
  Strings bundles{};      // As "helm" or "helm (scheduled)".
  std::string example{};  // The flags of a query that shows it.
};

struct Parity {
  std::vector<Disparity> disparities;  // Widest first.
  std::size_t recipes = 0;
  std::size_t refusals = 0;
  std::size_t bundles = 0;
  std::size_t files = 0;  // Data files. READMEs and scripts are each program's own, so only their names count.
};

// With `names`, only those named recipes. Throws Error for an unknown name, or if `aicr` does not work.
Parity check_parity(const catalog::Catalog& catalog, const resolve::Matrix& matrix, const catalog::Engine& aicr,
                    const std::vector<scenario::Scenario>& scenarios, const Strings& names,
                    const bundle::KustomizeBuilder& build_kustomize);

}  // namespace aicr::engine
