// Hands a tree to an aicr that may have been built from another.
#pragma once

#include "harness/recipe/engine/program.h"
#include "harness/recipe/tree/catalog.h"

namespace aicr::engine {

// Fills `folder`, and returns the flags with which the program reads this tree and its layer in place of its own.
// `help` is what it prints for `bundle --help`. For an aicr that lacks --external-only, the folder is a layer that
// makes the two trees equal, and there are no flags if they are equal already.
Strings stage_tree(const tree::Tree& tree, const Program& program, std::string_view help, const fs::path& folder);

}  // namespace aicr::engine
