// The live lane: runs each distinct input of a controller once, for all the stacks that give it that.
#pragma once

#include "simulators/kwok/live_cluster.h"

namespace aicr::kwok {

struct LiveOutcome {
  Value evidence{};  // As live_evidence.h describes it.
  Findings gaps{};
};

struct LiveLaneResult {
  std::map<const Stack*, LiveOutcome> outcomes{};
  std::size_t runs = 0;  // The clusters that were started.
};

// Installs bubblewrap if need be. Throws Error (could not run) if this machine allows no sandbox.
fs::path require_sandbox(const tools::Log& log);

// Whether the evidence would be the same on a faster or a slower machine.
bool is_worth_keeping(const Value& evidence);

// At most `clusters` run at once.
LiveLaneResult run_live_lane(const std::vector<const Stack*>& stacks, const LiveSettings& settings,
                             std::size_t clusters, bool reuse_evidence);

}  // namespace aicr::kwok
