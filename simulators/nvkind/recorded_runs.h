// The recorded runs on GPUs, as a check of the tree as it is now.
#pragma once

#include <functional>

#include "harness/checks/gpu_host/record.h"
#include "harness/install/workspace.h"
#include "harness/recipe/scenario/scenario.h"
#include "harness/verdict/conclude/result.h"

namespace aicr::nvkind {

struct RunEvidence {
  fs::path folder;
  Strings figures;  // As SVG.
};
using EvidenceOf = std::function<RunEvidence(const gpu_host::Record&)>;

// Judges each scenario by its latest run on hardware of the bundle that the tree renders now. One without such a run
// is a gap. The check is optional, and starts no tool.
verdict::Result check_recorded_runs(const install::Workspace& workspace,
                                    const std::vector<scenario::Scenario>& scenarios, const gpu_host::History& history,
                                    const EvidenceOf& evidence_of);

}  // namespace aicr::nvkind
