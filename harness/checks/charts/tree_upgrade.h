// The upgrade of a cluster from what one tree gave a query to what another gives it.
#pragma once

#include "harness/checks/charts/upgrade.h"

namespace aicr::charts {

struct TreeUpgrade {
  Findings findings{};
  std::size_t changed = 0;  // Distinct pairs of renders that differ.
  Values moves{};           // {component, from, to, releaseNotes} for each pin that moves.
  Strings not_covered{};
};

// Each side has its own chart and its own values.
TreeUpgrade compare_trees(const install::Workspace& before, const install::Workspace& after);

}  // namespace aicr::charts
