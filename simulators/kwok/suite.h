// One tree with the scenarios and node profiles under which it is tested.
#pragma once

#include <set>

#include "simulators/kwok/control_plane.h"
#include "simulators/kwok/stack.h"

namespace aicr::kwok {

// Where the scenarios and the node profiles come from.
struct Sources {
  fs::path scenarios{};
  fs::path profiles{};
  Strings scenario_names{};  // Names, files or "all". None means the default scenario.

  Values kubernetes{};  // The versions that are asked for. None means those of the policy.

  // Profiles are the checkout's, unless the project of a layer has its own.
  static Sources beside(const tree::TreePaths& paths);
  // The same as the revision at `paths` has them.
  Sources at(const tree::TreePaths& paths) const;
};

// The folder's own come first, and hide built-in ones of the same name.
std::vector<scenario::Scenario> known_scenarios(const fs::path& folder);

// The stacks that it gives point into it.
class Suite {
 public:
  // Throws Error for a bad scenario, profile, model or folder.
  Suite(const install::Workspace& workspace, const Sources& sources);

  const install::Workspace& workspace() const { return workspace_; }

  // Each recipe under each scenario.
  std::vector<Stack> stacks_of(const Strings& recipes) const;
  // Each scenario with the recipe that it names. Throws Error if one names none.
  std::vector<Stack> stacks_of_scenarios() const;
  std::vector<Stack> stacks_of_bundle(const fs::path& folder) const;
  // Each query under the scenario of that name, if this tree has it. They go by the names of their routes.
  std::vector<Stack> stacks_of_queries(const std::set<std::pair<std::size_t, std::string>>& queries) const;
  // That of the one among these recipes, as routes name them, which says the most about its cluster.
  tree::Criteria query_for(const Strings& recipes) const;
  // One side of an upgrade, under the first scenario.
  Stack stack_with(const tree::Criteria& query, const std::string& component, const helm::Chart& chart) const;
  // Those of another tree's `stacks` that this one has too.
  std::vector<Stack> stacks_like(const std::vector<Stack>& stacks) const;

 private:
  struct Choice {
    std::string name;
    RecipeQuery recipe;
    const scenario::Scenario* scenario;
  };

  Choice choose(const std::string& name, const scenario::Scenario& scenario) const;
  // Each on every version that its recipe accepts.
  std::vector<Stack> make(const std::vector<Choice>& choices) const;

  const install::Workspace& workspace_;
  std::vector<scenario::Scenario> scenarios_;
  KubernetesVersions versions_;
  Profiles profiles_;

  StackMaker maker_;
};

// Leaves those of `stacks` that `earlier` lacks, or has with another digest: that of the install, if one is to be made.
void keep_changed(std::vector<Stack>& stacks, const Suite& earlier, const std::optional<bundle::Deployer>& installing);

}  // namespace aicr::kwok
