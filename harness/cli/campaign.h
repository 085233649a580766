// What the commands of a version bump share, and offer to the others.
#pragma once

#include "harness/change/diff/runs.h"
#include "harness/cli/command.h"
#include "harness/install/workspace.h"
#include "harness/report/check.h"
#include "harness/support/edit/edit.h"
#include "harness/versions/pins/pins.h"

namespace aicr::cli {

// The project's GPU scenarios, or the built-in ones.
std::vector<diff::GpuRun> gpu_runs_of(const Invocation& invocation, const tree::TreePaths& tree);

// --dry-run and --all.
Flags edit_flags();
// Writes the edits unless this is a dry run. The result shows them, and its summary counts them.
verdict::Result apply_edits(const Invocation& invocation, std::string name, const edit::FileEdits& edits);

}  // namespace aicr::cli
