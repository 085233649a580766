// Turns what went wrong on a cluster into the line of the tree to change.
#pragma once

#include "simulators/kwok/bring_up.h"

namespace aicr::kwok {

Finding blame(const Stack& stack, const SettledCluster& settled, const kube::ObjectFinding& problem);

}  // namespace aicr::kwok
