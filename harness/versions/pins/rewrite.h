// Edits to a tree's pins. Each is proved on a copy of the tree, by resolving every query, before anything is written.
#pragma once

#include "harness/support/edit/edit.h"
#include "harness/versions/pins/chart_move.h"

namespace aicr::pins {

struct Bump {
  Pin pin;  // As it was.
  edit::FileEdits edits;
  Strings reached;                 // The named recipes that have the new version.
  Strings held;                    // Those that a hold keeps on another.
  std::vector<Location> comments;  // That still name an old version.
  Findings warnings;
  // For each file of the repository, the further lines that do. Files that also name the component come first.
  // None if it could not be searched.
  std::optional<std::vector<std::vector<Location>>> mentions{};
};

// Under --data the tree is upstream's. Throws Error for an edit outside the layer.
void require_within_layer(const tree::TreePaths& paths, const edit::FileEdits& edits);

struct BumpOptions {
  ChartSource source{};
  Value reason{};
};

// `target` is COMPONENT, or COMPONENT:PATH for a pin in its values. `versioned` may end in @sha256:HEX, the digest of
// the new archive, and must if the registry holds that of the old one.
// Throws Error if a recipe would be left behind or anything else would change.
Bump plan_bump(const Survey& survey, const std::string& target, const std::string& versioned,
               const BumpOptions& options = {});

// The `version` and `tag` fields that equal what they would inherit in every recipe, and that no hold keeps.
// Under --data only the layer's own count, since the tree may need its pins without the layer.
// No `components` means all.
Entries redundant_pins(const Survey& survey, const Strings& components = {});
// Removes those. Throws Error if any recipe would change.
edit::FileEdits plan_dedupe(const Survey& survey, const Strings& components = {});

}  // namespace aicr::pins
