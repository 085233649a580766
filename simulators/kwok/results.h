// From what a cluster showed to evidence, and from evidence to a result for the tree as it stands.
#pragma once

#include "harness/verdict/conclude/result.h"
#include "simulators/kwok/simulation.h"

namespace aicr::kwok {

constexpr std::string_view check_name = "kwok";

// One way in which a recipe is tried.
struct Trial {
  std::string recipe{};
  std::string scenario = "default";
  std::string lane = "fast";
  std::string deployer{};  // In the full lane, in place of deploy.sh.

  // "eks under node-lost (full lane, as flux)".
  std::string str() const;
  auto operator<=>(const Trial&) const = default;
};

// `tools` are the versions that ran it.
std::string evidence_key(const Stack& stack, const Trial& trial, const Value& tools);

// Its `placements` and `problems`. It serves every stack with the same work key.
Value to_evidence(const Stack& stack, const Simulation& simulation);

// How a recipe came to be tried.
struct Provenance {
  Trial trial{};
  std::string key{};     // Of its evidence; empty if it gives none.
  std::string charts{};  // Describes those that were used.
  Value tools{};         // The versions that ran it; absent if none did.
  Findings cluster_faults{};
};

// Runs the health checks, and finds each problem's line in the tree as it stands. Its fields hold the evidence.
verdict::RecipeResult recipe_result(const Stack& stack, const Value& evidence, const Provenance& provenance);

struct Observed {
  const Stack* stack;
  Value evidence;
  Provenance provenance;
};
// The `recipe_result` of each. They are kept under `inputs`, a digest of the files that the stacks were made from.
std::vector<verdict::RecipeResult> recipe_results(const std::vector<Observed>& all, const std::string& inputs);
// Only its findings and its count of pods, for a tree that is compared with. They are kept with the evidence.
verdict::RecipeResult earlier_result(const Stack& stack, const Value& evidence, const Provenance& provenance,
                                     const tree::TreePaths& paths);

// With the totals and stated limits of `recipes`. The summary is left to the caller.
verdict::Result combine(std::vector<verdict::RecipeResult> recipes, const std::string& charts);
std::size_t count_pods(const verdict::Result& result);
// Those that a run of every recipe under the default scenario looks for.
Strings codes_of_a_whole_run();

}  // namespace aicr::kwok
