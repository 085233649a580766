// Constraint evaluation and log reading, each beside a regular-expression baseline.
#include <benchmark/benchmark.h>
#include <re2/re2.h>
#include <sys/resource.h>

#include <array>

#include "harness/checks/nccl/aicr_reading.h"
#include "harness/checks/nccl/reader.h"
#include "harness/support/base/regex.h"
#include "tests/helpers/nccl_log.h"

namespace aicr::test {
namespace {

constexpr std::array<std::string_view, 4> versions{"v1.34.2-eks-abc", "1.29.0", "v1.33.5-gke.1200", "595.71.05"};

void constraint_version(benchmark::State& state) {
  const constraint::Expression expression = *constraint::parse_expression(">= 1.32.4");
  for (std::size_t i = 0; state.KeepRunning(); ++i) benchmark::DoNotOptimize(expression.evaluate(versions[i % 4]));
  state.SetItemsProcessed(state.iterations());
}

void constraint_version_regex(benchmark::State& state) {
  const RE2 pattern(R"(v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:[-+].*)?)");
  for (std::size_t i = 0; state.KeepRunning(); ++i) {
    int first = 0;
    int second = 0;
    int third = 0;
    RE2::FullMatch(regex_input(versions[i % 4]), pattern, &first, &second, &third);
    benchmark::DoNotOptimize(std::tuple(first, second, third) >= std::tuple(1, 32, 4));
  }
  state.SetItemsProcessed(state.iterations());
}

void constraint_bandwidth(benchmark::State& state) {
  const nccl::Threshold threshold = nccl::parse_threshold(">= 2400 Gb/s", 10);
  for (int i = 0; state.KeepRunning(); i = (i + 37) % 512) benchmark::DoNotOptimize(threshold.holds(i));
  state.SetItemsProcessed(state.iterations());
}

// About a mebibyte of what NCCL_DEBUG=INFO prints under mpirun.
std::string debug_lines() {
  constexpr std::array<std::string_view, 6> messages{
      "Channel 03/0 : 7[7] -> 8[0] [send] via NET/AWS Libfabric/3/GDRDMA",
      "Trees [0] 1/-1/-1->0->-1 [1] 1/8/-1->0->-1 [2] -1/-1/-1->0->7 [3] 1/-1/-1->0->7",
      "Ring 01 :    0   7   6   5   4   3   2   1   8  15  14  13  12  11  10   9",
      "Connected all rings",
      "Using network AWS Libfabric",
      "comm 0x55d0c0de rank 3 nRanks 16 nNodes 2 localRanks 8 localRank 3 MNNVL 0"};
  std::string lines;
  for (std::size_t i = 0; lines.size() < std::size_t{1} << 20U; ++i)
    lines += fmt::format("[1,{0}]<stdout>:worker-{1}:4{0}:9{0} [{2}] NCCL INFO {3}\n", i % 16, i % 16 / 8, i % 8,
                         messages[i % 6]);
  return lines;
}

double peak_kibibytes() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss);
}

// The argument is the log's size in MiB. Run alone, `peak_growth_KiB` shows that memory does not follow it.
void nccl_read(benchmark::State& state) {
  const std::string filler = debug_lines();
  const std::string table = NcclLog{}.text();
  const double before = peak_kibibytes();
  std::int64_t bytes = 0;
  while (state.KeepRunning()) {
    std::string_view rest;
    std::int64_t left = state.range(0);
    const auto source = [&](char* buffer, std::size_t size) {
      if (rest.empty() && left >= 0) rest = left-- > 0 ? filler : table;
      const std::size_t count = rest.copy(buffer, size);
      rest.remove_prefix(count);
      bytes += static_cast<std::int64_t>(count);
      return count;
    };
    if (nccl::read_log(source, "log").runs.at(0).figure() != NcclLog{}.busbw) state.SkipWithError("misread");
  }
  state.SetBytesProcessed(bytes);
  state.counters["peak_growth_KiB"] = peak_kibibytes() - before;
}

// AICR's row pattern under RE2, which finds one figure and nothing else.
void nccl_read_regex(benchmark::State& state) {
  const std::string log = debug_lines() + NcclLog{}.text();
  while (state.KeepRunning()) {
    nccl::AicrRowFinder finder;
    finder.take_lines(log);
    if (finder.figure() != NcclLog{}.busbw) state.SkipWithError("misread");
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(log.size()));
}

BENCHMARK(constraint_version);
BENCHMARK(constraint_version_regex);
BENCHMARK(constraint_bandwidth);
BENCHMARK(nccl_read)->Arg(16)->Arg(1024)->Unit(benchmark::kMillisecond);
BENCHMARK(nccl_read_regex)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace aicr::test
