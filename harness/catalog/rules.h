// The rules that differ between generations of AICR. Nothing else asks which generation a tree is of.
#pragma once

#include <string>

#include "harness/base/finding.h"
#include "harness/constraint/expression.h"
#include "harness/yaml/value.h"

namespace aicr::catalog {

struct Rules {
  std::string name;
  std::string tree_version;    // The apiVersion to write in the tree's files.
  std::string result_version;  // That of a recipe without a profile.
  Strings profile_versions;    // Those of an overlay with a profile; its recipes get the first. None: no profiles.
  Strings layer_versions;      // Those of other overlays and mixins. None: aicr does not check.
  Strings input_versions;      // Those of recipes, overlays and snapshots named on a command line.
  bool coverage_guard = false;
  bool refuses_node_criteria = false;
  constraint::Grammar grammar = constraint::Grammar::single;

  // Then a field that the harness lacks may be one that aicr acts on.
  bool checks_files() const { return !layer_versions.empty(); }
};

// The content of data/generations.yaml, oldest first.
const std::vector<Rules>& generations();

// For a registry version that no generation has, the newest, with a finding in `unknown`.
const Rules& select_rules(const Value& registry_version, const Strings& overlay_versions, Findings& unknown);

// What `rules` refuse in an overlay or a mixin: its apiVersion, its criteria or its profile.
Findings check_layer(const Rules& rules, const Value& document);

// For each component, the sorted value paths that a profile declaration sets; "enabled" stands for its presence.
Value owned_paths(const Value& declaration);

}  // namespace aicr::catalog
