// What is wrong with a settled install, with each cause once and without its consequences. Pure.
#pragma once

#include "simulators/kwok/bring_up.h"

namespace aicr::kwok {

// `bare` are the machines from which it was brought up.
std::vector<cluster::Problem> causes_in(const Stack& stack, const operators::Machines& bare, const Install& install);

// The install as it would be without these causes, and with everything else as it is.
Install with_causes_mended(const Stack& stack, const operators::Machines& bare, const Install& install,
                           const std::vector<cluster::Problem>& causes);

}  // namespace aicr::kwok
