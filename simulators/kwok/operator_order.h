// A simulation applies all objects at once, so the proof of order judges those whose kind an operator brings.
#pragma once

#include "simulators/kwok/blame.h"

namespace aicr::kwok {

// In the order of the helm bundle.
Findings resources_before_their_operators(const Stack& stack, const SettledCluster& settled);

}  // namespace aicr::kwok
