// Runs the tests in an environment of their own, which the programs that they start inherit.
// With --get-tools it runs none, but installs the programs that they need, and prints the names of those it cannot.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "harness/support/base/files.h"
#include "harness/support/base/finding.h"
#include "harness/support/tools/tools.h"
#include "simulators/sandbox/container.h"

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
// bwrap stays, since the system's may be the only one to be had.
void hide_programs(const fs::path& mirrors, Strings hidden) {
  append(hidden, tools::cluster_tools());
  append(hidden, {"crane", "kind", "nvkind", "kustomize", "docker", "nvidia-smi", "nvidia-ctk", "all_reduce_perf"});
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

// Each test has an empty cache, also where one process runs many.
class OwnCaches : public testing::EmptyTestEventListener {
 public:
  explicit OwnCaches(fs::path cache) : cache_(std::move(cache)) {}

  void OnTestEnd(const testing::TestInfo& /*test*/) override {
    for (const std::string& name : list_folder(cache_)) {
      if (name != "tools") fs::remove_all(cache_ / name);
    }
  }

 private:
  fs::path cache_;
};

bool can_get(const std::string& name, const std::function<void()>& install) {
  try {
    install();
    return true;
  } catch (const Error& error) {
    std::cerr << error.what() << '\n';
    std::cout << name << '\n';
    return false;
  }
}

bool can_install(const std::string& name) {
  return can_get(name, [&] { tools::require(name, [](const std::string& step) { std::cerr << step << '\n'; }); });
}

void get_tools() {
  if (!can_install("helm")) return;
  can_get("helm3", [] { tools::require_version("helm", "3.19.0"); });
  if (!can_install("kind")) return;

  // Some take minutes to build, and are of no use without the others.
  Strings for_clusters = tools::cluster_tools();
  append(for_clusters, {"helmfile", "flux", "kubeadm"});
  if (!std::ranges::all_of(for_clusters, can_install)) return;
  if (!std::ranges::all_of(tools::live_tools(), can_install)) return;
  can_get("sandbox", [] { sandbox::require_sandbox(tools::require("bwrap")); });
}

}  // namespace
}  // namespace aicr::test

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  const aicr::TemporaryFolder scratch;
  aicr::test::use_own_cache(scratch.path() / "cache");
  if (aicr::Strings(argv + 1, argv + argc) == aicr::Strings{"--get-tools"}) {
    aicr::test::hide_programs(scratch.path() / "path", {});
    aicr::test::get_tools();
    return 0;
  }
  aicr::test::hide_programs(scratch.path() / "path", {"aicr", "micromamba"});
  for (const char* name : {"AICR_BIN", "KUBECONFIG"}) ::unsetenv(name);
  // The user's logins are not for the tests' servers.
  for (const char* name : {"HELM_REPOSITORY_CONFIG", "HELM_REGISTRY_CONFIG"}) ::unsetenv(name);
  for (const char* name : {"HELM_CONFIG_HOME", "DOCKER_CONFIG"}) ::setenv(name, (scratch.path() / name).c_str(), 1);
  // No address, so that only a test with a server of its own downloads anything.
  ::setenv("AICR_HARNESS_MIRROR", "none", 1);
  ::setenv("AICR_HARNESS_IMAGES", "none", 1);
  ::setenv("GOPROXY", "off", 1);
  // GoogleTest deletes it.
  testing::UnitTest::GetInstance()->listeners().Append(new aicr::test::OwnCaches(scratch.path() / "cache"));
  return RUN_ALL_TESTS();
}
