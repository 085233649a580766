// A layer's overlay that holds only a profile adds its values to the tree's overlay of the same path.
#pragma once

#include "harness/recipe/tree/tree.h"

namespace aicr::tree {

// The tree's overlay with the values that `file` adds to it; absent if `file` is no such patch. Throws Error for a
// patch that does more than add values.
Value patched_overlay(const Tree& tree, const TreeFile& file);

}  // namespace aicr::tree
