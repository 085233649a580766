#include "simulators/kwok/deployer_install.h"

#include "simulators/kwok/profiles.h"
#include "simulators/kwok/simulated_cluster.h"
#include "tests/helpers/charts.h"
#include "tests/helpers/rollout.h"

namespace aicr::test {
namespace {

using bundle::Deployer;

// `beta` makes a Widget, whose CRD `alpha` brings. In the order of their names that works.
class DeployerInstallOnCluster : public testing::Test, protected OrderedProject {
 protected:
  void SetUp() override {
    write("charts/alpha-1.0.0/crds/widget.yaml", widget_crd("size: {type: integer}"));
    write("charts/beta-1.0.0/templates/widget.yaml",
          "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}\n");
  }

  kwok::DeployerOutcome install(const Deployer& deployer, std::string_view refs) {
    set_components(refs);
    const bundle::Plan& planned = plan(true);
    const install::ReleaseRenderer renderer({.charts = path("charts"), .downloads = install::Downloads::allowed});
    const TemporaryFolder folder;
    return kwok::install_as_deployer(*cluster_, {planned, options(), deployer, renderer, folder.path()});
  }

 private:
  std::unique_ptr<cluster::Cluster> cluster_ = std::make_unique<kwok::SimulatedCluster>(kwok::require_programs());
};

TEST_F(DeployerInstallOnCluster, AMissingEdgeFailsEachParallelDeployerAndTheEdgeMendsIt) {
  for (const Deployer& deployer : {Deployer::argocd, Deployer::flux, Deployer::helmfile}) {
    const kwok::DeployerOutcome outcome = install(deployer, "{}");
    ASSERT_EQ(outcome.problems.size(), 1U) << deployer.name;
    EXPECT_EQ(outcome.problems.front().component, "beta");
    EXPECT_THAT(outcome.problems.front().what, HasSubstr("no matches for kind \"Widget\""));
  }
  const kwok::DeployerOutcome mended = install(Deployer::helmfile, "{beta: {dependencyRefs: [alpha]}}");
  EXPECT_TRUE(mended.problems.empty()) << mended.problems.front().what;
  EXPECT_THAT(mended.order, ElementsAre("gamma", "alpha", "beta"));
}

}  // namespace
}  // namespace aicr::test
