#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

class DiffCommand : public testing::Test, protected Project {
 protected:
  void SetUp() override { commit("First"); }
  void change_level() const { replace("recipes/components/gpu/values.yaml", "info", "debug"); }
  Strings reached() const { return harness_json({"diff", "main"})["namedRecipes"].item_texts(); }
};

TEST_F(DiffCommand, ComparesTheTreeWithARevisionAndLeavesGitAlone) {
  EXPECT_EQ(harness({"diff", "main", "--exit-code"}).status, 0);
  change_level();
  const std::string state = git({"status", "--porcelain"});
  const process::Result result = harness({"diff", "main"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, StartsWith("recipes/components/gpu/values.yaml:2: logLevel: debug\n    gpu "
                                     "values.agent.logLevel: info -> debug\n    reaches 2 named"));
  EXPECT_EQ(harness({"diff", "main", "--exit-code"}).status, 1);
  EXPECT_EQ(git({"status", "--porcelain"}), state);
}

TEST_F(DiffCommand, ComparesTwoRevisionsOfATreeInASubfolder) {
  fs::create_directories(path("deploy/aicr"));
  fs::rename(path("recipes"), path("deploy/aicr/recipes"));
  write(".gitattributes", "*.yaml export-ignore\n");
  commit("Move");
  replace("deploy/aicr/recipes/components/gpu/values.yaml", "info", "debug");
  commit("Change");
  EXPECT_THAT(harness({"diff", "HEAD~1", "HEAD", "--recipes", "deploy/aicr"}).out,
              StartsWith("HEAD:deploy/aicr/recipes/components/gpu/values.yaml:2: logLevel: debug"));
  EXPECT_THAT(harness({"diff", "HEAD~2", "--recipes", "deploy/aicr"}).err,
              HasSubstr("name a revision in which the tree is committed"));
}

TEST_F(DiffCommand, ComparesTwoFoldersFromAnywhere) {
  const Project other;
  other.replace("recipes/registry.yaml", "v1.2.0", "v1.3.0");
  const TemporaryFolder elsewhere;
  EXPECT_THAT(process::output_of({harness_binary(), {"diff", root(), other.root()}, {}, elsewhere.path()}),
              HasSubstr("certs ref.version: v1.2.0 -> v1.3.0"));
}

TEST_F(DiffCommand, TakesTheDataLayerFromTheRevisionToo) {
  write("layer/registry.yaml", "components: []\n");
  write("layer/components/certs/values.yaml", "replicas: 2\n");
  EXPECT_THAT(harness({"diff", "main", "--data", "layer"}).out, HasSubstr("replicas: 1 -> 2"));
  commit("Layer");
  replace("layer/components/certs/values.yaml", "2", "3");
  EXPECT_THAT(harness({"diff", "main", "--data", "layer"}).out, HasSubstr("replicas: 2 -> 3"));
}

TEST_F(DiffCommand, RefusesWhatIsNeitherFolderNorRevision) {
  const process::Result result = harness({"diff", "mian"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, AllOf(HasSubstr("'mian'"), HasSubstr("[no-revision]")));
  fs::remove_all(path(".git"));
  EXPECT_EQ(harness({"diff", "main"}).status, 2);
}

TEST_F(DiffCommand, ReachesNewRecipesButNotLostOnesOrDisabledComponents) {
  overlay("kind", "criteria: {service: kind}\ncomponentRefs: [{name: gpu, overrides: {enabled: false}}]");
  EXPECT_THAT(reached(), ElementsAre("kind"));
  commit("Kind");
  change_level();
  EXPECT_THAT(reached(), ElementsAre("eks", "eks-training"));
  commit("Level");
  fs::remove(path("recipes/overlays/eks-training.yaml"));
  EXPECT_THAT(reached(), IsEmpty());
  EXPECT_THAT(harness({"diff", "main"}).out, HasSubstr("1 named recipe lost: eks-training"));
}

TEST_F(DiffCommand, FailsOnANewFaultAndComparesAroundAnOldOne) {
  replace("recipes/components/tuning/manifests/tuning.yaml", "| quote", "| nonsense");
  EXPECT_EQ(harness({"diff", "main"}).status, 2);
  EXPECT_THAT(reached(), ElementsAre("eks-training"));
  commit("Break");
  EXPECT_EQ(harness({"diff", "main", "--exit-code"}).status, 3) << "part of the tree was not compared";
  change_level();
  const process::Result around = harness({"diff", "main"});
  EXPECT_EQ(around.status, 0);
  EXPECT_THAT(around.out,
              AllOf(HasSubstr("info -> debug\n    reaches 2 named"), HasSubstr("manifests were not compared")));
  git({"checkout", "--quiet", "main~1", "--", "."});
  const process::Result mended = harness({"diff", "main"});
  EXPECT_EQ(mended.status, 0);
  EXPECT_THAT(mended.out, AllOf(HasSubstr("bundles fault: removed"), HasSubstr("1 change, reaching 1 named recipe")));
}

TEST_F(DiffCommand, DescribesAPullRequestAndKeepsValuesAsText) {
  replace("recipes/registry.yaml", "v2.0.0", "v2.1.0");
  replace("recipes/overlays/eks-training.yaml", "fast", "<b>@all</b>");
  EXPECT_THAT(harness({"diff", "main", "--format", "markdown"}).out,
              AllOf(StartsWith("## Bump gpu to v2.1.0\n"),
                    HasSubstr("**recipes/registry.yaml:22** reaches 2 named recipes"), HasSubstr(R"(\<b\>\@all)"),
                    Not(HasSubstr("<b>")), HasSubstr("\n    aicr-harness kwok test eks-training\n")));
}

}  // namespace
}  // namespace aicr::test
