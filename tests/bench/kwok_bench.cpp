// `kwok test --all` as a whole process, beside one install in the full lane. The charts are those of
// $AICR_BENCH_CHARTS, or else the stand-ins.
#include <benchmark/benchmark.h>

#include "harness/support/yaml/json.h"
#include "harness/support/yaml/merge.h"
#include "harness/support/yaml/reader.h"
#include "simulators/kwok/control_plane.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

constexpr const char* measured_recipe = "h100-eks-ubuntu-training-kubeflow";

// A copy of the tree, with a cache that holds nothing but the tools and the images.
class KwokBench {
 public:
  KwokBench() {
    kwok::require_programs();
    fs::copy(bench_tree().recipes, folder_.path() / "recipes", fs::copy_options::recursive);
    for (const auto& entry : fs::recursive_directory_iterator(folder_.path()))
      fs::permissions(entry, fs::perms::owner_write, fs::perm_options::add);
    fs::permissions(folder_.path() / "recipes", fs::perms::owner_write, fs::perm_options::add);
    fs::create_directory(folder_.path() / "cache");
    for (const char* kept : {"tools", "images"}) {
      fs::create_directories(cache_folder() / kept);
      fs::create_directory_symlink(cache_folder() / kept, folder_.path() / "cache" / kept);
    }
  }

  void run(benchmark::State& state, Strings arguments) const {
    const std::string charts = environment_variable("AICR_BENCH_CHARTS");
    arguments.insert(arguments.begin(), {"kwok", "test", "--format", "json", "--charts",
                                         charts.empty() ? (source_root() / "fixtures/charts").native() : charts});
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
  while (state.KeepRunning()) bench.run(state, {"--all"});
}

void kwok_again(benchmark::State& state, bool is_changed) {
  const KwokBench bench;
  bench.run(state, {"--all"});
  if (is_changed) bench.change_a_rare_component();
  while (state.KeepRunning()) bench.run(state, {"--all"});
}

void kwok_one_full_install(benchmark::State& state) {
  const KwokBench bench;
  while (state.KeepRunning()) bench.run(state, {"--lane", "full", measured_recipe});
}

// With the images of $AICR_BENCH_IMAGES, which a first run unpacks.
void kwok_live(benchmark::State& state, const Strings& more) {
  const std::string images = environment_variable("AICR_BENCH_IMAGES");
  if (images.empty()) return state.SkipWithError("set AICR_BENCH_IMAGES to an OCI layout, and AICR_BENCH_CHARTS");
  const KwokBench bench;
  Strings arguments{"--lane", "live", "--images", images};
  append(arguments, more);
  while (state.KeepRunning()) bench.run(state, arguments);
}

BENCHMARK(kwok_cold)->Unit(benchmark::kSecond)->UseRealTime()->Iterations(1);
BENCHMARK_CAPTURE(kwok_again, unchanged, false)->Unit(benchmark::kSecond)->UseRealTime()->Iterations(3);
BENCHMARK_CAPTURE(kwok_again, one_component_changed, true)->Unit(benchmark::kSecond)->UseRealTime()->Iterations(1);
BENCHMARK(kwok_one_full_install)->Unit(benchmark::kSecond)->UseRealTime()->Iterations(1);
BENCHMARK_CAPTURE(kwok_live, one_recipe, Strings{measured_recipe})
    ->Unit(benchmark::kSecond)
    ->UseRealTime()
    ->Iterations(1);
BENCHMARK_CAPTURE(kwok_live, all_recipes, Strings{"--all"})->Unit(benchmark::kSecond)->UseRealTime()->Iterations(1);

}  // namespace
}  // namespace aicr::test
