// Runs cases on simulated clusters, each distinct one once.
#pragma once

#include <chrono>
#include <functional>

#include "simulators/kwok/trial.h"

namespace aicr::kwok {

// The cases that ask the same of a cluster.
using Work = std::vector<const Case*>;

// In an order in which neighbours share the most. Cases that cannot run are left out.
std::vector<Work> distinct_work(const std::vector<Case>& cases);
// Part `index` (from 0) of `count`, a contiguous one.
std::vector<Work> shard_of(const std::vector<Work>& all, std::size_t index, std::size_t count);

struct LaneSettings {
  Programs programs;
  Schedulers schedulers{};
  std::size_t clusters = 1;
  process::Clock::time_point deadline = process::Clock::time_point::max();
  // Called, from any thread but one at a time, as each piece of work ends.
  std::function<void(const Work&, const Trial&)> on_done{};
};

// The fast lane: creates the rendered workloads through the API. A trial for each piece of work.
std::vector<Trial> run_fast_lane(const std::vector<Work>& work, const LaneSettings& settings);

struct FullRun {
  Trial trial;
  Findings findings;    // deploy.sh failed.
  fs::path kubeconfig;  // If the cluster was kept.
};

// The full lane: runs the bundle's own deploy.sh with real helm. `write_bundle` puts the bundle in a folder.
FullRun run_full_lane(const Case& subject, const std::function<void(const fs::path&)>& write_bundle,
                      const LaneSettings& settings, bool keep);

}  // namespace aicr::kwok
