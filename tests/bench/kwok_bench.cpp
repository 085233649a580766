// `kwok test` as a whole process, beside one install in the full lane. With the charts of $AICR_BENCH_CHARTS it tests
// every recipe, and with the stand-ins one.
#include "harness/support/yaml/json.h"
#include "harness/support/yaml/merge.h"
#include "harness/support/yaml/reader.h"
#include "simulators/kwok/control_plane.h"
#include "tests/bench/whole_process.h"

namespace aicr::test {
namespace {

constexpr const char* measured_recipe = "h100-eks-ubuntu-training-kubeflow";

std::string tested_recipes() {
  return environment_variable("AICR_BENCH_CHARTS").empty() ? "h100-eks-ubuntu-inference-nim" : "--all";
}

// A copy of the tree, with a cache that holds nothing but the tools and the images.
class KwokBench {
 public:
  KwokBench() {
    kwok::require_programs();
    fs::copy(bench_tree().recipes, folder_.path() / "recipes", fs::copy_options::recursive);
    for (const auto& entry : fs::recursive_directory_iterator(folder_.path()))
      fs::permissions(entry, fs::perms::owner_write, fs::perm_options::add);
    fs::permissions(folder_.path() / "recipes", fs::perms::owner_write, fs::perm_options::add);
    share_tools_with(folder_.path() / "cache");
    link_stand_ins(folder_.path());
  }

  void run(benchmark::State& state, Strings arguments) const {
    arguments.insert(arguments.begin(), {"kwok", "test", "--format", "json", "--charts", bench_charts()});
    const process::Result result = process::run({harness_binary(),
                                                 arguments,
                                                 {{"AICR_HARNESS_CACHE", folder_.path() / "cache"}},
                                                 folder_.path(),
                                                 "",
                                                 std::chrono::minutes(20)});
    const Value report = yaml::read_json(result.out);
    const Values& recipes = report["recipes"].items();
    const auto has_pods = [](const Value& recipe) { return recipe["pods"].as_integer() > 0; };
    // A tree may have faults, but a run that stops early measures nothing.
    if (std::none_of(recipes.begin(), recipes.end(), has_pods)) state.SkipWithError("kwok test placed no pod");
    const auto is_reused = [](const Value& recipe) { return recipe["reused"].is_true(); };
    state.counters["recipes"] = static_cast<double>(recipes.size());
    state.counters["reused"] = static_cast<double>(std::count_if(recipes.begin(), recipes.end(), is_reused));
  }

  // Two recipes of AICR's tree have this component, and one of ours.
  void change_a_rare_component() const {
    const fs::path values = folder_.path() / "recipes/components/k8s-nim-operator/values.yaml";
    const Value changed =
        yaml::set_path(yaml::read_document(read_source(values)), {"operator", "replicas"}, Value::integer(2));
    write_file(values, yaml::to_json(changed));
  }

 private:
  TemporaryFolder folder_;
};

void kwok_cold(benchmark::State& state) {
  const KwokBench bench;
  while (state.KeepRunning()) bench.run(state, {tested_recipes()});
}

void kwok_again(benchmark::State& state, bool is_changed) {
  const KwokBench bench;
  bench.run(state, {tested_recipes()});
  if (is_changed) bench.change_a_rare_component();
  while (state.KeepRunning()) bench.run(state, {tested_recipes()});
}

void kwok_one_full_install(benchmark::State& state) {
  const KwokBench bench;
  while (state.KeepRunning()) bench.run(state, {"--lane", "full", measured_recipe});
}

// With the images of $AICR_BENCH_IMAGES, which a first run unpacks.
void kwok_live(benchmark::State& state, const char* recipes) {
  const KwokBench bench;
  const fs::path images = fs::absolute(environment_variable("AICR_BENCH_IMAGES"));
  while (state.KeepRunning()) bench.run(state, {"--lane", "live", "--images", images, recipes});
}

constexpr auto once_in_seconds = [](auto* registered) {
  registered->Unit(benchmark::kSecond)->UseRealTime()->Iterations(1);
};

BENCHMARK_CAPTURE(kwok_again, unchanged, false)->Apply(once_in_seconds);

[[maybe_unused]] const bool slow_clusters_are_registered = [] {
  if (runs_in_full()) {
    once_in_seconds(benchmark::RegisterBenchmark("kwok_cold", kwok_cold));
    once_in_seconds(benchmark::RegisterBenchmark("kwok_one_full_install", kwok_one_full_install));
  }
  // The stand-in does not read the value that is changed.
  if (!environment_variable("AICR_BENCH_CHARTS").empty())
    once_in_seconds(benchmark::RegisterBenchmark("kwok_again/one_component_changed", kwok_again, true));
  if (environment_variable("AICR_BENCH_IMAGES").empty()) return false;
  once_in_seconds(benchmark::RegisterBenchmark("kwok_live/one_recipe", kwok_live, measured_recipe));
  once_in_seconds(benchmark::RegisterBenchmark("kwok_live/all_recipes", kwok_live, "--all"));
  return true;
}();

}  // namespace
}  // namespace aicr::test
