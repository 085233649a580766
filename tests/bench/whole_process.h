// The built program as benchmarks run it.
#pragma once

#include <benchmark/benchmark.h>

#include "tests/helpers/project.h"

namespace aicr::test {

// Those of $AICR_BENCH_CHARTS, or else the stand-ins.
fs::path bench_charts();
// The program takes a folder for stand-ins only where it is the project's own.
void link_stand_ins(const fs::path& project);
// Whether $AICR_BENCH_RECIPES names a tree. If not, the slow benchmarks keep to one of each kind.
bool runs_in_full();
// Gives an empty cache the tools and the images of the user's.
void share_tools_with(const fs::path& cache);

// Runs the program in `folder`, and counts its output and its peak memory. A tree may have faults, so exit status 1
// is a run like any other.
void time_program(benchmark::State& state, const fs::path& folder, const Strings& arguments, const fs::path& cache);

}  // namespace aicr::test
