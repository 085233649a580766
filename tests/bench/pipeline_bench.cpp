// The main path, stage by stage.
#include <benchmark/benchmark.h>

#include "harness/change/diff/diff.h"
#include "harness/change/golden/format.h"
#include "harness/checks/lint/lint.h"
#include "harness/recipe/bundle/bundle.h"
#include "harness/recipe/resolve/resolve.h"
#include "harness/support/base/parallel.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

const tree::Criteria typical_query{{"eks", "h100", "training", "ubuntu", "kubeflow"}};

diff::Capture capture_of(const tree::Catalog& catalog) {
  return diff::capture_tree(catalog, resolve::resolve_matrix(catalog), scenario::load_scenarios({}, "GoldenScenario"));
}

void load(benchmark::State& state) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(tree::load_catalog(bench_tree()));
}

void resolve_one(benchmark::State& state) {
  const tree::Catalog catalog = tree::load_catalog(bench_tree());
  while (state.KeepRunning()) benchmark::DoNotOptimize(resolve::resolve_query(catalog, typical_query));
}

void resolve_all(benchmark::State& state) {
  const tree::Catalog catalog = tree::load_catalog(bench_tree());
  set_job_count(static_cast<std::size_t>(state.range(0)));
  while (state.KeepRunning()) benchmark::DoNotOptimize(resolve::resolve_matrix(catalog));
  set_job_count(0);
}

void render_one(benchmark::State& state) {
  const tree::Catalog catalog = tree::load_catalog(bench_tree());
  const resolve::Recipe recipe = resolve::resolve_query(catalog, typical_query);
  while (state.KeepRunning()) {
    const bundle::Planner planner(catalog, bundle::parse_options({}));
    const bundle::Plan plan = planner.plan(recipe);
    for (const bundle::File& file : bundle::lay_out(plan, planner.options(), bundle::Deployer::helm))
      benchmark::DoNotOptimize(file.text());
  }
}

void render_all(benchmark::State& state) {
  const tree::Catalog catalog = tree::load_catalog(bench_tree());
  while (state.KeepRunning()) benchmark::DoNotOptimize(capture_of(catalog));
}

void write_goldens(benchmark::State& state) {
  const diff::Capture capture = capture_of(tree::load_catalog(bench_tree()));
  while (state.KeepRunning()) benchmark::DoNotOptimize(golden::to_files(capture));
}

void diff_one_value(benchmark::State& state) {
  const diff::Capture before = capture_of(tree::load_catalog(bench_tree()));
  diff::Capture after = capture_of(tree::load_catalog(bench_tree()));
  for (Value& document : after.subjects.at("components/gpu-operator"))
    document = yaml::set_path(document, {"values", "driver", "version"}, "1.2.3");
  while (state.KeepRunning()) benchmark::DoNotOptimize(diff::compare(before, after));
}

void lint_rules(benchmark::State& state) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(lint::lint_tree(bench_tree(), {}));
}

constexpr auto in_milliseconds = [](auto* registered) { registered->Unit(benchmark::kMillisecond)->UseRealTime(); };

BENCHMARK(load)->Apply(in_milliseconds);
BENCHMARK(resolve_one)->Apply(in_milliseconds);
BENCHMARK(resolve_all)->ArgName("threads")->Arg(1)->Arg(2)->Arg(4)->Apply(in_milliseconds);
BENCHMARK(render_one)->Apply(in_milliseconds);
BENCHMARK(render_all)->Apply(in_milliseconds);
BENCHMARK(write_goldens)->Apply(in_milliseconds);
BENCHMARK(diff_one_value)->Apply(in_milliseconds);
BENCHMARK(lint_rules)->Apply(in_milliseconds);

}  // namespace
}  // namespace aicr::test
