// Which rules a command follows: from its flags, AICR_BIN and the policy. And the line that says so.
#pragma once

#include "harness/cli/command.h"
#include "harness/recipe/engine/program.h"

namespace aicr::cli {

// The aicr that --aicr names, else AICR_BIN, else the one on PATH. Throws Error (could not run) if there is none.
std::shared_ptr<const engine::Program> named_aicr(const Invocation& invocation);

// `paths` with the policy's rule switches and, unless the harness works alone, the way to consult the user's aicr.
// Each load of the tree is noted in the invocation's `rules_used`.
tree::TreePaths under_authority(const Invocation& invocation, tree::TreePaths paths);

}  // namespace aicr::cli
