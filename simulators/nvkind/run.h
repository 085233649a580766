// A GPU run from its first stage to its teardown.
#pragma once

#include <functional>

#include "simulators/nvkind/plan.h"
#include "simulators/nvkind/system.h"

namespace aicr::nvkind {

using Progress = std::function<void(const std::string& stage)>;

// Adds each stage's result to `record`. Whatever goes wrong, Ctrl-C included, is a result, and the teardown still runs.
std::vector<verdict::Verdict> run_stages(const Plan& plan, const gpu_host::History& history, gpu_host::Record& record,
                                         System& system, const Progress& progress);

struct PlannedStage {
  std::string name;
  Strings commands;  // Words in capitals stand for what only the run will know.
};
// What the stages themselves ask for in a rehearsal.
std::vector<PlannedStage> planned_stages(const Plan& plan);

}  // namespace aicr::nvkind
