// Compares the harness with the real program: recipes, refusals and bundles.
#pragma once

#include "harness/recipe/bundle/plan.h"
#include "harness/recipe/engine/sample.h"
#include "harness/recipe/resolve/matrix.h"
#include "harness/recipe/scenario/scenario.h"
#include "harness/support/yaml/value_diff.h"

namespace aicr::engine {

// One difference, once for all the recipes and bundles that show it. `before` is aicr's side, `after` the harness's.
struct Disparity {
  std::string subject;  // "recipe", or a bundle's file without its folder's number.
  yaml::Difference difference;
  bool is_outcome = false;  // One side refuses what the other accepts.
  Strings recipes{};
  Strings bundles{};  // As "helm" or "helm (scheduled)".
  tree::Criteria example{};

  std::string title() const;
};

struct Parity {
  std::vector<Disparity> disparities{};  // Widest first.
  std::size_t recipes = 0;
  std::size_t refusals = 0;
  std::size_t bundles = 0;
  std::size_t files = 0;  // Data files. READMEs and scripts are each program's own, so only their names count.
  Values flags{};         // Each set of bundle flags under which data files were compared.
  Facts facts{};          // Those that a sample has tried.
};

// What is compared. By default one query of each distinct recipe and kind of refusal, and all their bundles.
struct Extent {
  // If given: only a sample, which holds the facts of the tree that are not among these.
  std::optional<Facts> agreed{};
  Strings names{};                        // If not empty, only these named recipes,
  std::vector<tree::Criteria> queries{};  // or these queries.
};

// Safe to use from several threads. It remembers the files that it has parsed.
class ParityChecker {
 public:
  ParityChecker(tree::Authority authority, const std::vector<scenario::Scenario>& scenarios,
                bundle::KustomizeBuilder build_kustomize);

  // `catalog` has no engine. Throws Error for an unknown name, or if aicr does not work.
  Parity check(const tree::Catalog& catalog, const Extent& extent) const;

 private:
  class Comparison;

  tree::Authority authority_;
  std::vector<scenario::Scenario> scenarios_;
  bundle::KustomizeBuilder build_kustomize_;
  mutable Memo<std::string, Value> parsed_;
};

}  // namespace aicr::engine
