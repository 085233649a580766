// The harness and the real program, $AICR_BENCH_AICR, as whole processes. That program should be built from the tree
// that is measured. Without it there is nothing to compare, and none of these is registered.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "harness/recipe/resolve/matrix.h"
#include "harness/support/base/parallel.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

const Strings typical_flags{"--service", "eks", "--accelerator", "h100", "--intent", "training", "--os", "ubuntu"};

std::string real_program() { return environment_variable("AICR_BENCH_AICR"); }

void run(bool real, Strings arguments, const Strings& more = {}) {
  append(arguments, more);
  if (!real) append(arguments, {"--recipes", bench_tree().recipes});
  benchmark::DoNotOptimize(process::output_of({real ? fs::path(real_program()) : harness_binary(), arguments}));
}

void one_recipe(benchmark::State& state, bool real) {
  while (state.KeepRunning()) run(real, {"recipe"}, typical_flags);
}

void one_bundle(benchmark::State& state, bool real) {
  const TemporaryFolder folder;
  const std::string recipe = folder.path() / "recipe.yaml";
  run(real, {"recipe", "--output", recipe}, typical_flags);
  while (state.KeepRunning()) {
    const TemporaryFolder output(folder.path());
    run(real, {"bundle", "--recipe", recipe, "--output", output.path()});
  }
}

// aicr has no such command, so it gets one query for each distinct recipe, on every core.
void every_recipe(benchmark::State& state, bool real) {
  const tree::Catalog catalog = tree::load_catalog(bench_tree());
  const resolve::Matrix matrix = resolve::resolve_matrix(catalog);
  const auto ask = [&](std::size_t recipe) {
    run(true, {"recipe"}, matrix.axes.query(matrix.routes[matrix.recipes[recipe]].first_query).to_flags());
  };
  while (state.KeepRunning())
    real ? parallel_for(matrix.recipes.size(), ask) : run(false, {"matrix", "--format", "json"});
  state.counters["recipes"] = static_cast<double>(matrix.recipes.size());
}

// `golden check` under an engine, with the cache empty or as the run before left it.
void golden_check(benchmark::State& state, const char* engine, bool cold) {
  const TemporaryFolder folder;
  const auto golden = [&](const char* command) {
    process::output_of({harness_binary(),
                        {"golden", command, "--recipes", bench_tree().recipes, "--golden", folder.path() / "golden",
                         "--engine", engine},
                        {{"AICR_BIN", real_program()}, {"AICR_HARNESS_CACHE", folder.path() / "cache"}}});
  };
  golden("update");
  while (state.KeepRunning()) {
    state.PauseTiming();
    if (cold) fs::remove_all(folder.path() / "cache");
    state.ResumeTiming();
    golden("check");
  }
}

// A copy of the tree that is measured, in a repository of its own, with the charts of $AICR_BENCH_CHARTS.
class ChangedTree {
 public:
  ChangedTree() {
    fs::remove_all(project_.path("recipes"));
    fs::copy(bench_tree().recipes, project_.path("recipes"), fs::copy_options::recursive);
    if (const std::string policy = environment_variable("AICR_BENCH_POLICY"); !policy.empty())
      project_.write("aicr-harness.yaml", read_file(policy));
    project_.commit("The base");
    empty_cache();
  }

  // But for the tools.
  void empty_cache() {
    cache_.emplace();
    fs::create_directory_symlink(cache_folder() / "tools", cache_->path() / "tools");
  }

  // A memory limit of the GPU operator's pod, so nearly every recipe and a workload change.
  void edit_value() {
    const std::string file = "recipes/components/gpu-operator/values.yaml";
    const std::string text = project_.read(file);
    const std::size_t start = text.find("memory: ");
    project_.write(file, fmt::format("{}memory: {}Mi{}", text.substr(0, start), ++mebibytes_,
                                     text.substr(text.find('\n', start))));
  }

  void bump() const {
    project_.git({"checkout", "."});
    project_.harness({"pins", "bump", "gpu-operator", environment_variable("AICR_BENCH_BUMP")});
  }

  void judge(benchmark::State& state, const std::string& command) const {
    Strings arguments{command};
    if (command == "check") append(arguments, {"HEAD", "--charts", environment_variable("AICR_BENCH_CHARTS")});
    const process::Result result = process::run({harness_binary(),
                                                 arguments,
                                                 {{"AICR_BIN", real_program()}, {"AICR_HARNESS_CACHE", cache_->path()}},
                                                 project_.root()});
    if (result.status > 1) state.SkipWithError((result.out + result.err).c_str());
  }

  // Without AICR_BIN.
  void run_alone(benchmark::State& state, const std::string& line) const {
    Strings arguments = split_words(line);
    if (arguments.back() == "--charts") arguments.push_back(environment_variable("AICR_BENCH_CHARTS"));
    const process::Result result = process::run({harness_binary(),
                                                 arguments,
                                                 {{"AICR_BIN", ""}, {"AICR_HARNESS_CACHE", cache_->path()}},
                                                 project_.root(),
                                                 "",
                                                 std::chrono::minutes(20)});
    if (result.status != 0 && result.status != 1) state.SkipWithError((result.out + result.err).c_str());
  }

 private:
  Project project_;
  std::optional<TemporaryFolder> cache_;
  int mebibytes_ = 700;
};

// What is timed follows a run on another edit, unless the cache is to be empty.
void after_change(benchmark::State& state, const std::string& command, const std::string& change) {
  ChangedTree tree;
  tree.edit_value();
  if (change != "cold") tree.judge(state, command);
  while (state.KeepRunning()) {
    state.PauseTiming();
    change == "bump" ? tree.bump() : tree.edit_value();
    if (change == "cold") tree.empty_cache();
    state.ResumeTiming();
    tree.judge(state, command);
  }
}

using Seconds = std::chrono::duration<double>;

Seconds time_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::steady_clock::now() - start;
}

Seconds time_of_aicr_bundle() {
  const TemporaryFolder folder;
  const std::string recipe = folder.path() / "recipe.yaml";
  run(true, {"recipe", "--output", recipe}, typical_flags);
  std::array<Seconds, 21> times{};
  for (Seconds& time : times) {
    const TemporaryFolder output(folder.path());
    time = time_of([&] { run(true, {"bundle", "--recipe", recipe, "--output", output.path()}); });
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

struct MainJob {
  std::string name;
  std::string line;
  Strings before{};  // The commands that come first.
  int iterations = 20;
  bool is_cold = false;
};

// `aicr_bundles` is the time in units of the median `aicr bundle`, which is taken just before.
void main_job(benchmark::State& state, const MainJob& job) {
  ChangedTree tree;
  tree.edit_value();
  for (const std::string& line : job.before) tree.run_alone(state, line);
  const Seconds unit = time_of_aicr_bundle();
  Seconds total{};
  while (state.KeepRunning()) {
    if (job.is_cold) tree.empty_cache();
    const Seconds time = time_of([&] { tree.run_alone(state, job.line); });
    state.SetIterationTime(time.count());
    total += time;
  }
  state.counters["aicr_bundles"] = {total / unit, benchmark::Counter::kAvgIterations};
}

void register_main_jobs() {
  std::vector<MainJob> jobs{
      {"matrix", "matrix"}, {"golden_check", "golden check", {"golden update"}}, {"diff_one_value", "diff HEAD"}};
  if (!environment_variable("AICR_BENCH_CHARTS").empty()) {
    const Strings adoption{"baseline update --charts", "golden update", "qualify --charts"};
    append(jobs, {{"qualify_unchanged", "qualify --require charts,kwok --charts", adoption, 5},
                  {"charts_check_cold", "charts check --charts", {}, 2, true}});
  }
  for (const MainJob& job : jobs) {
    benchmark::RegisterBenchmark(("main_job/" + job.name).c_str(), main_job, job)
        ->Unit(benchmark::kMillisecond)
        ->UseManualTime()
        ->Iterations(job.iterations);
  }
}

void register_changes() {
  std::vector<std::pair<std::string, std::string>> runs{{"lint", "edit"}};
  if (!environment_variable("AICR_BENCH_CHARTS").empty()) {
    append(runs, {{"check", "edit"}, {"check", "cold"}});
    if (!environment_variable("AICR_BENCH_BUMP").empty()) runs.emplace_back("check", "bump");
  }
  for (const auto& [command, change] : runs) {
    benchmark::RegisterBenchmark(fmt::format("change/{}/{}", command, change).c_str(), after_change, command, change)
        ->Unit(benchmark::kMillisecond)
        ->UseRealTime()
        ->Iterations(change == "edit" ? 3 : 1);
  }
}

[[maybe_unused]] const bool registered = [] {
  if (real_program().empty()) return false;
  register_main_jobs();
  register_changes();
  for (const auto& [name, measure] :
       {std::pair("recipe", &one_recipe), std::pair("bundle", &one_bundle), std::pair("every_recipe", &every_recipe)}) {
    for (const bool real : {true, false}) {
      benchmark::RegisterBenchmark(fmt::format("side_by_side/{}/{}", name, real ? "aicr" : "harness").c_str(), measure,
                                   real)
          ->Unit(benchmark::kMillisecond)
          ->UseRealTime();
    }
  }
  for (const char* engine : {"harness", "auto", "aicr"}) {
    for (const bool cold : {true, false}) {
      const std::string name = fmt::format("authority/{}/{}", engine, cold ? "cold" : "warm");
      benchmark::RegisterBenchmark(name.c_str(), golden_check, engine, cold)
          ->Unit(benchmark::kMillisecond)
          ->UseRealTime();
    }
  }
  return true;
}();

}  // namespace
}  // namespace aicr::test
