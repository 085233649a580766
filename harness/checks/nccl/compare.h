// Figures compared with earlier ones, and pairs of nodes with each other.
#pragma once

#include "harness/checks/nccl/verdict.h"
#include "harness/support/base/files.h"

namespace aicr::nccl {

// What must be the same for two figures to be comparable: "all_reduce, 16 ranks on 2 nodes, NVIDIA H100, 16 GiB".
std::string shape_of(const Run& run);

// Maps a shape, under the name of its requirement, to its busbw.
using Baseline = Value;

constexpr double default_drop_percent = 5;

// Throws Error for a file of another kind or format version.
Baseline read_baseline(const fs::path& path);
// `earlier`, with the median of each shape among the passed judgements.
Baseline with_figures(const Baseline& earlier, const Judgements& judgements);
void write_baseline(const fs::path& path, const Baseline& baseline);

// The error, with no advice yet, if the run's figure is more than `allowed_percent` under `earlier`. The message names
// that by what it is `called` and by its `origin`.
std::optional<Finding> drop_under(const Judgement& one, double earlier, double allowed_percent,
                                  std::string_view called = "baseline", std::string_view origin = {});

// An error for each passed figure that is more than `drop_percent` under the baseline, or that it has no shape for.
Findings find_regressions(const Judgements& judgements, const Baseline& baseline, double drop_percent);

struct SlowNode {
  std::string host;
  Finding finding;
};

// Among runs on two nodes each: the nodes that are slow with every partner, one of which is fast with another.
// A pair whose run did not finish counts as slow.
std::vector<SlowNode> find_slow_nodes(const std::vector<Log>& logs);

double median_of(std::vector<double> figures);

}  // namespace aicr::nccl
