// Turns what went wrong on a cluster into the line of the tree to change.
#pragma once

#include "simulators/kwok/case.h"

namespace aicr::kwok {

Finding blame(const Case& subject, const cluster::Problem& problem);

}  // namespace aicr::kwok
