// Turns what a real controller has shown into the line of the tree to change.
#pragma once

#include "simulators/kwok/stack.h"

namespace aicr::kwok {

Finding blame_live(const Stack& stack, const kube::ObjectFinding& problem);

// Marks each finding that another of its component explains, as a denied request does a resource with no status.
void link_consequences(Findings& findings);

}  // namespace aicr::kwok
