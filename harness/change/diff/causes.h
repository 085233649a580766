// Groups changes by the edits that cause them.
#pragma once

#include <vector>

#include "harness/change/diff/observed_changes.h"

namespace aicr::diff {

// Widest reach first. `blame` is null if the old tree's text is not at hand.
std::vector<Cause> find_causes(const Capture& before, const Capture& after, const std::vector<GroupPair>& pairs,
                               const Blame* blame);

}  // namespace aicr::diff
