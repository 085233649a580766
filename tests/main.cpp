// Runs the tests in an environment of their own, which the programs that they start inherit.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>

#include "harness/support/base/files.h"
#include "harness/support/tools/tools.h"

namespace aicr::test {
namespace {

// It is empty but for the installed tools, which take minutes to get.
void use_own_cache(const fs::path& cache) {
  const fs::path tools = cache_folder() / "tools";
  std::error_code read_only;
  fs::create_directories(tools, read_only);
  fs::create_directories(cache);
  fs::create_directory_symlink(fs::absolute(tools), cache / "tools");
  ::setenv("AICR_HARNESS_CACHE", cache.c_str(), 1);
}

// A folder of PATH that holds a program which the harness looks for gives way to links to its other programs.
// The pinned tools then come from the cache, and a test that wants any other brings its own.
void hide_programs(const fs::path& mirrors) {
  Strings hidden = tools::cluster_tools();
  append(hidden, tools::live_tools());
  append(hidden, {"aicr", "kustomize", "docker", "kind", "nvkind", "nvidia-smi", "nvidia-ctk", "all_reduce_perf"});
  Strings folders;
  for (const std::string& entry : split(environment_variable("PATH"), ':')) {
    if (entry.empty()) continue;
    const fs::path folder = fs::absolute(entry);
    if (std::none_of(hidden.begin(), hidden.end(), [&](const std::string& name) { return is_file(folder / name); })) {
      folders.push_back(folder);
      continue;
    }
    const fs::path mirror = mirrors / std::to_string(folders.size());
    fs::create_directories(mirror);
    for (const std::string& name : list_folder(folder)) {
      if (!has(hidden, name)) fs::create_symlink(folder / name, mirror / name);
    }
    folders.push_back(mirror);
  }
  ::setenv("PATH", join(folders, ":").c_str(), 1);
}

}  // namespace
}  // namespace aicr::test

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  const aicr::TemporaryFolder scratch;
  aicr::test::use_own_cache(scratch.path() / "cache");
  aicr::test::hide_programs(scratch.path() / "path");
  for (const char* name : {"AICR_BIN", "KUBECONFIG"}) ::unsetenv(name);
  // The user's logins are not for the tests' servers.
  for (const char* name : {"HELM_REPOSITORY_CONFIG", "HELM_REGISTRY_CONFIG"}) ::unsetenv(name);
  for (const char* name : {"HELM_CONFIG_HOME", "DOCKER_CONFIG"}) ::setenv(name, (scratch.path() / name).c_str(), 1);
  // No address, so that only a test with a server of its own downloads a release.
  ::setenv("AICR_HARNESS_MIRROR", "none", 1);
  ::setenv("AICR_HARNESS_IMAGES", "none", 1);
  return RUN_ALL_TESTS();
}
