// Fetches every pinned chart into the cache, or compares the cached one with its source.
#pragma once

#include "harness/install/workspace.h"
#include "harness/support/tools/tools.h"
#include "harness/verdict/conclude/result.h"

namespace aicr::charts {

// Also copies them into `folder`, unless that is empty. Throws Error for an archive that the registry's digest denies.
verdict::Result pull_charts(const install::Workspace& workspace, const fs::path& helm, const fs::path& folder,
                            const tools::Log& log);

}  // namespace aicr::charts
