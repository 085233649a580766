#include "harness/support/tools/tools.h"

#include "harness/support/process/process.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

TEST(OnClusterTools, ComeFromTheCacheWhateverIsOnPath) {
  for (const std::string& name : tools::cluster_tools()) {
    const fs::path program = tools::require(name);
    EXPECT_THAT(program.native(), StartsWith(fs::canonical(cache_folder() / "tools").native()));
    EXPECT_NE(tools::version_of(name, program), "") << name;
  }
}

TEST(TestEnvironment, HasNoneOfTheDevelopersProgramsOrResults) {
  for (const char* name : {"helm", "kubectl", "kustomize", "aicr", "micromamba"})
    EXPECT_FALSE(process::find_program(name)) << name;
  EXPECT_TRUE(process::find_program("sh"));
  EXPECT_TRUE(fs::is_symlink(cache_folder() / "tools"));
}

}  // namespace
}  // namespace aicr::test
