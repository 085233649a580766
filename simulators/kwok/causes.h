// What is wrong with a settled install, with each cause once and without its consequences. Pure.
#pragma once

#include "simulators/kwok/bring_up.h"

namespace aicr::kwok {

// `bare` are the machines from which it was brought up.
kube::ObjectFindings causes_in(const Stack& stack, const operators::Machines& bare, const SettledCluster& settled);

// The install as it would be without these causes, and with everything else as it is.
SettledCluster with_causes_mended(const Stack& stack, const operators::Machines& bare, const SettledCluster& settled,
                                  const kube::ObjectFindings& causes);

}  // namespace aicr::kwok
