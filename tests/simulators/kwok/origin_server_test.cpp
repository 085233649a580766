#include "simulators/kwok/origin_server.h"

#include "harness/install/workspace.h"
#include "simulators/kwok/suite.h"
#include "tests/helpers/charts.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

class OnClusterOrigin : public testing::TestWithParam<std::string>, protected ChartProject {};

TEST_P(OnClusterOrigin, ServesRealHelmAndGitAtTheBundlesOwnAddresses) {
  const std::string& repository = GetParam();
  replace("recipes/registry.yaml", "https://charts.example.com", repository);
  const install::Workspace workspace(tree(), {}, {.charts = path("charts"), .downloads = install::Downloads::allowed});
  const kwok::Suite suite(workspace, {});
  const std::vector<kwok::Stack> stacks = suite.stacks_of({"eks"});
  const kwok::OriginServer origin(path("origin"), workspace.renderer(), {&*stacks.front().plan},
                                  {"https://git.invalid/a.git"});
  const auto through = [&](const fs::path& program, const std::string& words) {
    return origin.through(
        {program, split_words(words), {{"HOME", root()}, {"GIT_SSL_CAINFO", origin.certificate()}}, root()});
  };

  const fs::path helm = workspace.renderer().helm().program();
  EXPECT_THAT(process::output_of(through(helm, "show values certs --version v1.2.0 --repo " + repository)),
              HasSubstr("replicas: 1"));
  EXPECT_THAT(process::output_of(through(helm, "show values oci://registry.example.com/charts/gpu --version v2.0.0")),
              HasSubstr("logLevel: warn"));
  EXPECT_FALSE(process::run(through(helm, "show values certs --version v1.3.0 --repo " + repository)).ok());

  origin.commit({{"old.yaml", [] { return "old"; }}});
  origin.commit({{"new.yaml", [] { return "new"; }}});
  process::Command clone =
      through("git", "-c http.proxyAuthMethod=basic clone --branch main https://git.invalid/a.git clone");
  process::Command stranger = clone;
  stranger.environment["https_proxy"] = "http://" + std::string(after_last(clone.environment["https_proxy"], '@'));
  EXPECT_FALSE(process::run(stranger).ok());
  process::output_of(clone);
  EXPECT_THAT(list_files(path("clone")), ElementsAre("new.yaml"));
}

INSTANTIATE_TEST_SUITE_P(Repositories, OnClusterOrigin,
                         testing::Values("https://charts.invalid:8443/stable/", "http://charts.invalid"));

}  // namespace
}  // namespace aicr::test
