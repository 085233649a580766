// What a change adds to the policy and the baseline, which a reviewer must see since it can make a check pass.
#pragma once

#include "harness/verdict/conclude/conclude.h"

namespace aicr::verdict {

// A line for each waiver, exclusion, severity, hold and baseline entry that is new or other than it was.
Strings added_excuses(const Terms& before, const Terms& after);
// A line for each waiver and baseline entry that was there, and now covers more.
Strings widened_excuses(const Terms& before, const std::vector<Verdict>& verdicts);

}  // namespace aicr::verdict
