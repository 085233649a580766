// Runs stacks on simulated clusters, each distinct one once.
#pragma once

#include <chrono>
#include <functional>

#include "simulators/kwok/deployer_install.h"
#include "simulators/kwok/simulation.h"

namespace aicr::kwok {

// The stacks that ask the same of a cluster.
using Work = std::vector<const Stack*>;

// In an order in which neighbours share the most. Stacks that cannot run are left out.
std::vector<Work> distinct_work(const std::vector<Stack>& stacks);
// Part `index` (from 0) of `count`, a contiguous one.
std::vector<Work> shard_of(const std::vector<Work>& all, std::size_t index, std::size_t count);

struct LaneSettings {
  Programs programs{};
  Schedulers schedulers{};
  std::size_t clusters = 1;
  cluster::PlacementCache::Shelf placements{};
  process::Clock::time_point deadline = process::Clock::time_point::max();
};

// The fast lane: creates the rendered workloads through the API, each distinct one once. `on_done` is called as each
// piece of work ends, from any thread but one at a time.
cluster::PlacementCache::Counts run_fast_lane(const std::vector<Work>& work, const LaneSettings& settings,
                                              const std::function<void(const Work&, const Simulation&)>& on_done);

struct FullLane {
  const install::ReleaseRenderer& renderer;
  std::optional<bundle::Deployer> deployer{};           // With none, the helm bundle's own deploy.sh is run.
  std::function<void(const fs::path&)> write_bundle{};  // Puts that bundle in a folder.
  bool keep = false;
  tools::Log log{};
};

struct FullRun {
  Simulation simulation{};
  fs::path kubeconfig{};  // If the cluster was kept.
};

// The full lane: installs the bundle with real helm, on a cluster of its own.
FullRun run_full_lane(const Stack& stack, const FullLane& lane, const LaneSettings& settings);

}  // namespace aicr::kwok
