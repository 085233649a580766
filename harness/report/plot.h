// Bandwidth against message size, on a logarithmic axis.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/nccl/run.h"

namespace aicr::report {

struct Plot {
  struct Curve {
    std::string label;
    std::vector<std::pair<std::uint64_t, double>> points;  // Bytes and GB/s, by rising size.
  };
  std::vector<Curve> curves;
  std::vector<double> cutoffs;

  // Adds the run's out-of-place busbw, if it has any.
  void add(const nccl::Log& log, const nccl::Run& run);
};

// A bar for each size, curve by curve.
std::string plot_to_text(const Plot& plot);
std::string plot_to_svg(const Plot& plot);

}  // namespace aicr::report
