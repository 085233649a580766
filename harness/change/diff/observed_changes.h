// Each distinct change between two captures, with where it is seen and the lines that it is written on.
#pragma once

#include <vector>

#include "harness/change/diff/blame.h"
#include "harness/change/diff/pairing.h"

namespace aicr::diff {

// A pair of groups under one scenario.
struct Site {
  const GroupPair* pair;
  std::size_t scenario;
  CellPair cells;
};
// Positions in a list of sites, rising.
using SiteSet = std::vector<std::size_t>;

struct ObservedChange {
  Change change;
  CitedLines lines{};
  SiteSet sites{};
  SiteSet reached{};     // Those where the subject is deployed, and the change has an effect.
  SiteSet unaffected{};  // Those where it is deployed, and the change has none.
  Strings why_unaffected{};
};

// Under each scenario that both sides have.
std::vector<Site> list_sites(const Capture& before, const Capture& after, const std::vector<GroupPair>& pairs);

// What is seen only where queries are rerouted is left out. `blame` is null if the old tree's text is not at hand.
std::vector<ObservedChange> observe_changes(const Capture& before, const Capture& after, const std::vector<Site>& sites,
                                            const Blame* blame);

}  // namespace aicr::diff
