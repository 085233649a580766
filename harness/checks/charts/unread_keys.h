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

  // The registry's line, or the value's.
  Location where() const;
  // Whether all that it could change is a name, or it only repeats the chart's default.
  bool is_harmless() const;
};

struct KeyVerdicts {
  std::vector<UnreadKey> unread;  // Once for each install that sets the key.
  std::size_t examined = 0;
  Findings undecided;  // Keys without effect in a block that has none either, which may merely be switched off.
};

// Verdicts are kept on disk by the content of the chart, the values and the manifests.
KeyVerdicts find_unread_keys(const InstalledTree& installed);

}  // namespace aicr::charts
