// Runs the benchmarks, and fails if one of them does or none ran.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>

namespace aicr::test {
namespace {

// Google Benchmark 1.8 renamed the field.
template <typename Run>
bool has_failed(const Run& run) {
  if constexpr (requires { run.skipped; }) {
    return static_cast<bool>(run.skipped);
  } else {
    return run.error_occurred;
  }
}

class FailureCounter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override { return display_->ReportContext(context); }
  void ReportRuns(const std::vector<Run>& runs) override {
    if (std::ranges::any_of(runs, has_failed<Run>)) ++failures_;
    display_->ReportRuns(runs);
  }
  void Finalize() override { display_->Finalize(); }

  std::size_t failures() const { return failures_; }

 private:
  BenchmarkReporter* display_ = benchmark::CreateDefaultDisplayReporter();  // The library owns it.
  std::size_t failures_ = 0;
};

int run_benchmarks() {
  FailureCounter counter;
  const std::size_t count = benchmark::RunSpecifiedBenchmarks(&counter);
  benchmark::Shutdown();
  if (counter.failures() > 0) fmt::print(stderr, "{} of {} benchmarks failed\n", counter.failures(), count);
  return count > 0 && counter.failures() == 0 ? 0 : 1;
}

}  // namespace
}  // namespace aicr::test

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  try {
    return aicr::test::run_benchmarks();
  } catch (const std::exception& error) {
    fmt::print(stderr, "a benchmark could not run: {}\n", error.what());
    return 1;
  }
}
