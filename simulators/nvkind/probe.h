// The run's own pods: one of the scripts in data/cluster.yaml on each of some nodes, or one pod for each image.
#pragma once

#include "simulators/nvkind/stages.h"

namespace aicr::nvkind {

struct ProbeOutput {
  struct Part {
    std::string text;
    std::optional<std::int64_t> status;  // None if the pod died before the part ended.
  };
  std::string node;
  std::map<std::string, Part> parts;
};

// In the order of `nodes`. Fails the stage if a pod does not finish in time or never starts its script.
std::vector<ProbeOutput> run_probe(RunState& run, const std::string& probe, const Values& nodes);

// From each image to the digest that a node gets for it. Throws Error (could not run) if one cannot be had.
// `is_retagged` says that aicr is given a tag of its own for them.
std::map<std::string, std::string> digests_on_cluster(RunState& run, const Strings& images, bool is_retagged);

}  // namespace aicr::nvkind
