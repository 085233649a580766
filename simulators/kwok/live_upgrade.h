// Installs one stack, upgrades it to another and rolls back: through the controllers that have images, and with the
// models of the rest.
#pragma once

#include "harness/checks/charts/results.h"
#include "simulators/kwok/live_cluster.h"
#include "simulators/kwok/suite.h"

namespace aicr::kwok {

struct UpgradeOptions {
  const sandbox::ImageStore& images;
  bool insists_on_images = false;  // One that cannot be had or run is then a gap. Otherwise its model stands in.
  // The old stack is only what a change starts from. Nothing runs without a controller, and its faults are not told.
  bool is_of_change = false;
  std::optional<bundle::Deployer> deployer{};
  tools::Log log{};
};

// With the values of the first of the pair's recipes. Each suite has one side's tree. Throws Error if a cluster fails.
charts::SimulatedUpgrade simulate_upgrade(const charts::Pair& pair, const Suite& before, const Suite& after,
                                          const UpgradeOptions& options);

}  // namespace aicr::kwok
