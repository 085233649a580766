// Which recipes of a tree are simulated, and on which versions of Kubernetes.
#pragma once

#include "harness/install/workspace.h"

namespace aicr::kwok {

struct RecipeQuery {
  std::string reach;  // As its route gives it.
  const tree::Layer* overlay = nullptr;
  tree::Criteria query{};
  // For one side of an upgrade: a component, and the chart that it gets. Any service's nodes will then do.
  std::optional<std::pair<std::string, helm::Chart>> substitute{};

  // Nobody has written an overlay for it on a service of its own.
  bool is_general() const { return substitute || reach.starts_with('#') || !query.sets(tree::service); }
};

// Each named recipe, and each distinct one that several overlays make together, as "eks+h100-any".
std::map<std::string, RecipeQuery> recipe_queries(const install::Workspace& workspace);

// Their names, without those that the policy excludes.
Strings simulated_recipes(const install::Workspace& workspace);

// A list of versions such as 1.33 or 1.33.4, `floor` and `newest`.
class KubernetesVersions {
 public:
  // Throws Error for any other word, or if the newest cannot be told.
  KubernetesVersions(const Values& asked, bool may_ask);

  // Those that a recipe with these constraints accepts. The pinned one is the empty text, and stands in for none.
  Strings accepted_by(const Value& constraints) const;

 private:
  Strings versions_;
};

}  // namespace aicr::kwok
