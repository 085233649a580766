// The upgrade of a cluster from what one tree gave a query to what another gives it.
#pragma once

#include "harness/checks/charts/upgrade.h"

namespace aicr::charts {

struct TreeUpgrade {
  Findings findings{};
  std::size_t changed = 0;  // Distinct pairs of renders that differ.
  Values moves{};           // {component, from, to, releaseNotes} for each pin that moves.
  Strings not_covered{};
  std::vector<Pair> bumps{};  // Those that move a pin to another chart, and that render on both sides.
};

// Those of the `changed` components for which trying out values could show something new. It cannot where the chart and
// the keys stay, and only texts and numbers change that the chart's templates name.
Strings components_to_try(const install::Workspace& before, const install::Workspace& after, Strings changed);

// Each side has its own chart and its own values.
TreeUpgrade compare_trees(const install::Workspace& before, const install::Workspace& after);

}  // namespace aicr::charts
