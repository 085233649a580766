// Whole processes on a small tree in which one thing grows tenfold, to show that cost grows no faster than it.
#include <fmt/format.h>

#include <array>

#include "tests/bench/whole_process.h"

namespace aicr::test {
namespace {

constexpr const char* grown_values = "recipes/components/certs/values.yaml";
constexpr const char* grown_manifest = "recipes/components/tuning/manifests/tuning.yaml";

// With each number in place of `#`.
std::string numbered(std::int64_t count, std::string_view text) {
  std::string all;
  for (std::int64_t i = 0; i < count; ++i) all += replace_all(text, "#", std::to_string(i));
  return all;
}

// One overlay sets a key, so that the goldens must take the map apart.
void grow_keys(const Project& project, std::int64_t count) {
  project.write(grown_values, numbered(count, "key#: #\n"));
  project.overlay("eks", "criteria: {service: eks}\ncomponentRefs: [{name: certs, overrides: {key0: other}}]");
}

void change_items(const Project& project, std::int64_t count, std::string_view item) {
  project.write(grown_values, "items:\n" + numbered(count, item));
  project.commit("Items");
  project.replace(grown_values, "old", "new");
}

void grow_scalars(const Project& project, std::int64_t count) { change_items(project, count, "  - item-#-old\n"); }

void grow_named_items(const Project& project, std::int64_t count) {
  change_items(project, count, "  - name: item-#\n    value: old\n");
}

void grow_findings(const Project& project, std::int64_t count) {
  project.write(grown_manifest, numbered(count,
                                         "---\napiVersion: v1\nkind: Pod\nmetadata:\n  name: pod-#\nspec:\n"
                                         "  containers:\n    - name: main\n      image: example.com/tool-#:latest\n"));
  project.commit("Findings");
}

constexpr std::string_view pod_subject =
    "components/tuning/manifests/tuning.yaml Pod pod-# spec.containers[main].image";

void grow_waivers(const Project& project, std::int64_t count) {
  grow_findings(project, count);
  const std::string waiver =
      fmt::format("    - {{code: image-unpinned, subject: '{}', reason: old, removeWhen: mended}}\n", pod_subject);
  project.write("aicr-harness.yaml",
                "apiVersion: aicr-harness/v1\nkind: Policy\nspec:\n  waivers:\n" + numbered(count, waiver));
}

void grow_baseline(const Project& project, std::int64_t count) {
  grow_findings(project, count);
  const std::string entry = fmt::format(
      "    - {{code: image-unpinned, component: tuning, subject: '{}', cause: 'example.com/tool-#:latest',\n"
      "       when: [{{service: [eks], intent: [training]}}]}}\n",
      pod_subject);
  project.write("aicr-harness-baseline.yaml",
                "apiVersion: aicr-harness/v1\nkind: Baseline\nfindings:\n  lint:\n" + numbered(count, entry));
}

struct Growth {
  const char* name;
  void (*grow)(const Project&, std::int64_t);
  const char* line;
  std::int64_t count = 500;  // And then ten times that.
};

constexpr std::array growths{Growth{"keys/golden_update", grow_keys, "golden update", 2'000},
                             Growth{"scalar_items/diff", grow_scalars, "diff main", 2'000},
                             Growth{"named_items/diff", grow_named_items, "diff main", 2'000},
                             Growth{"findings/lint", grow_findings, "lint"},
                             Growth{"findings/lint_all", grow_findings, "lint --all"},
                             Growth{"findings/lint_json", grow_findings, "lint --format json"},
                             Growth{"findings/lint_sarif", grow_findings, "lint --format sarif"},
                             Growth{"findings/lint_since", grow_findings, "lint --baseline main"},
                             Growth{"findings/page", grow_findings, "qualify --charts recipes --format html", 200},
                             Growth{"waivers/lint", grow_waivers, "lint"},
                             Growth{"baseline_entries/lint", grow_baseline, "lint"}};

void time_growth(benchmark::State& state, const Growth& growth) {
  const Project project;
  const TemporaryFolder cache;
  share_tools_with(cache.path());
  growth.grow(project, state.range(0));
  time_program(state, project.root(), split_words(growth.line), cache.path());
}

[[maybe_unused]] const bool growths_are_registered = [] {
  for (const Growth& growth : growths) {
    benchmark::RegisterBenchmark(fmt::format("growth/{}", growth.name).c_str(), time_growth, growth)
        ->ArgName("count")
        ->Arg(growth.count)
        ->Arg(10 * growth.count)
        ->Unit(benchmark::kMillisecond)
        ->UseRealTime();
  }
  return true;
}();

}  // namespace
}  // namespace aicr::test
