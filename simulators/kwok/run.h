// Runs stacks on simulated clusters, and stores the evidence.
#pragma once

#include "harness/verdict/conclude/result.h"
#include "simulators/kwok/lanes.h"
#include "simulators/kwok/suite.h"
#include "simulators/sandbox/image_store.h"

namespace aicr::kwok {

struct RunOptions {
  LaneSettings lanes{};
  std::string lane = "fast";  // Or "full", or "both", which adds one recipe in full, or "live".
  std::shared_ptr<const sandbox::ImageStore> images{};  // For the live lane.
  std::size_t shard = 0;
  std::size_t shards = 1;
  bool keep = false;                           // Leave the full lane's cluster up.
  std::optional<bundle::Deployer> deployer{};  // For the full lane, in place of deploy.sh, and for the live one.
  bool reuse_evidence = true;                  // Start no cluster for what has valid evidence.
  bool is_of_earlier_tree = false;             // Its findings are only compared with, and so may be stored ones.
  fs::path bundle{};  // The ready one that the stacks come from. Its results are no evidence of a tree.
  tools::Log log = [](const std::string&) {};
  tools::Log log_installs{};
  tools::Log log_steps = [](const std::string&) {};  // Gets a line as each piece of the fast lane's work ends.
};

// One RecipeResult for each stack of the shard, in each of its lanes.
verdict::Result run_stacks(const Suite& suite, const std::vector<Stack>& stacks, const RunOptions& options);

// The recipes of another tree with which those of `ran` are compared, which are of the tree of `queries`.
verdict::Result run_counterparts(const Suite& other, const reach::QuerySpace& queries, const verdict::Result& ran,
                                 RunOptions options);

}  // namespace aicr::kwok
