#include "harness/kube/helm/renderer.h"

#include <gtest/gtest.h>

namespace aicr::test {
namespace {

TEST(HelmRenderer, KnowsHelmByItsContentAndNotByItsSizeOrPlace) {
  const TemporaryFolder folder;
  write_file(folder.path() / "chart/Chart.yaml", "name: a\n");
  const helm::RenderRequest request{folder.path() / "chart", "a", "default", Value::map({})};
  const auto key_with = [&](const char* name, const char* program) {
    write_file(folder.path() / name, program, Access::executable);
    return helm::Renderer(folder.path() / name, "1.34.0").key_of(request);
  };
  const std::string first = key_with("helm", "version 1");
  EXPECT_EQ(key_with("elsewhere", "version 1"), first);
  EXPECT_NE(key_with("helm", "version 2"), first);
}

}  // namespace
}  // namespace aicr::test
