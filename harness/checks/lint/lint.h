// Every fault of a recipe tree, in one run.
#pragma once

#include "harness/verdict/conclude/result.h"
#include "harness/verdict/policy/policy.h"

namespace aicr::lint {

// Carries on past every fault in the tree's files. One that kept the rules from a part of the tree is among the gaps,
// whatever its code. Throws Error only if the folders themselves are unusable.
// It makes no guesses about the charts of the `rendered` components, whose objects another check examines.
verdict::Result lint_tree(const tree::TreePaths& paths, const policy::Policy& policy, const Strings& rendered = {});

}  // namespace aicr::lint
