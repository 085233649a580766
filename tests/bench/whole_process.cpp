#include "tests/bench/whole_process.h"

#include "harness/kube/helm/library.h"
#include "harness/support/base/wording.h"

namespace aicr::test {

fs::path bench_charts() {
  const std::string named = environment_variable("AICR_BENCH_CHARTS");
  return named.empty() ? source_root() / helm::stand_ins_folder : fs::absolute(named);
}

void link_stand_ins(const fs::path& project) {
  const fs::path link = project / helm::stand_ins_folder;
  fs::create_directories(link.parent_path());
  fs::create_directory_symlink(source_root() / helm::stand_ins_folder, link);
}

bool runs_in_full() { return !environment_variable("AICR_BENCH_RECIPES").empty(); }

void share_tools_with(const fs::path& cache) {
  fs::create_directories(cache);
  for (const char* kept : {"tools", "images"}) {
    fs::create_directories(cache_folder() / kept);
    fs::create_directory_symlink(cache_folder() / kept, cache / kept);
  }
}

void time_program(benchmark::State& state, const fs::path& folder, const Strings& arguments, const fs::path& cache) {
  process::Command command{
      "time", {"--format", "\n%M", harness_binary()}, {{"AICR_HARNESS_CACHE", cache}, {"AICR_BIN", ""}}, folder};
  append(command.arguments, arguments);
  while (state.KeepRunning()) {
    const process::Result result = process::run(command);
    if (result.status != 0 && result.status != 1)
      return state.SkipWithError((shorten(result.out, 500) + result.err).c_str());
    state.counters["output_bytes"] = static_cast<double>(result.out.size());
    state.counters["peak_MB"] = static_cast<double>(parse_integer(split_lines(result.err).back()).value_or(0)) / 1024;
  }
}

}  // namespace aicr::test
