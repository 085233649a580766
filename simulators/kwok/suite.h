// One tree with the charts, scenarios and node profiles under which it is tested.
#pragma once

#include "harness/recipe/revision/revision.h"
#include "simulators/kwok/control_plane.h"
#include "simulators/kwok/stack.h"

namespace aicr::kwok {

// Where all but the tree comes from.
struct Sources {
  std::string charts{};      // As helm::Library takes it.
  fs::path stand_in_root{};  // The folder that may hold fixtures/charts/.
  fs::path scenarios{};
  fs::path profiles{};
  Strings scenario_names{};  // Names, files or "all". None means the default scenario.

  // Stand-ins and profiles are the checkout's, unless the project of a layer has its own.
  static Sources beside(const tree::TreePaths& paths);
  // The same as the revision has them.
  Sources at(const revision::Revision& revision, const tree::TreePaths& current) const;
};

// The folder's own come first, and hide built-in ones of the same name.
std::vector<scenario::Scenario> known_scenarios(const fs::path& folder);

// The stacks that it gives point into it.
class Suite {
 public:
  // Of `programs` it runs helm, and kubectl for downloads. Throws Error for a bad scenario, profile or folder.
  Suite(const tree::Catalog& catalog, const Sources& sources, const Programs& programs, Downloads downloads);

  const tree::Catalog& catalog() const { return catalog_; }
  const helm::Library& library() const { return library_; }
  const helm::Renderer& renderer() const { return renderer_; }
  std::size_t render_count() const { return maker_.render_count(); }

  // Each recipe under each scenario.
  std::vector<Stack> stacks_of(const Strings& recipes) const;
  // Each scenario with the recipe that it names. Throws Error if one names none.
  std::vector<Stack> stacks_of_scenarios() const;
  std::vector<Stack> stacks_of_bundle(const fs::path& folder) const;
  // Those of another tree's `stacks` that this one has too.
  std::vector<Stack> stacks_like(const std::vector<Stack>& stacks) const;

 private:
  using Choice = std::pair<std::string, const scenario::Scenario*>;
  std::vector<Stack> make(const std::vector<Choice>& choices) const;

  const tree::Catalog& catalog_;
  std::vector<scenario::Scenario> scenarios_;
  Profiles profiles_;
  helm::Library library_;
  helm::Renderer renderer_;
  StackMaker maker_;
};

// Leaves those of `stacks` that `earlier` lacks, or has with another digest: that of the install, if one is to be made.
void keep_changed(std::vector<Stack>& stacks, const Suite& earlier, const std::optional<bundle::Deployer>& installing);

}  // namespace aicr::kwok
