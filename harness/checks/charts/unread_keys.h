// Finds the values that a chart ignores, by changing them and rendering it again.
//
// A key is unread only if no template in use names it; neither changing nor removing it alters the
// chart's render or the recipe's own manifests, also with the switches around it turned on; and the block that holds
// it does have an effect.
#pragma once

#include <vector>

#include "harness/checks/charts/chart_keys.h"
#include "harness/checks/charts/examination.h"

namespace aicr::charts {

struct UnreadKey {
  const InstalledComponent* install;
  yaml::Path path;
  yaml::Path suggestion;   // May be empty.
  Value registry_path;     // The registry's text, if it is a path that a bundle flag writes.
  Value listed_default{};  // If the chart's values.yaml has the key all the same.
  Value suggested_default{};

  // The registry's line, or the value's.
  Location where() const;
  // Whether what it asks for ships all the same, or it asks for nothing but a name.
  bool is_harmless() const;
  // What it switches on, if nothing of that name is made; else empty.
  std::string missing_feature() const;
};

// The paths that bundle flags write, each with the registry's text.
std::map<yaml::Path, Value> registry_paths_of(const Value& entry);

struct KeyVerdicts {
  std::vector<UnreadKey> unread;  // Once for each install that sets the key.
  std::size_t examined = 0;
  Findings undecided;  // Keys without effect in a block that has none either, which may merely be switched off.
};

// Verdicts are kept on disk by the content of the chart, the values and the manifests. With `components`, only
// their keys are tried.
KeyVerdicts find_unread_keys(const InstalledTree& installed, const std::optional<Strings>& components = {});

}  // namespace aicr::charts
