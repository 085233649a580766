// What stops a command, or draws a remark from it, has a code for scripts to go by.
#include "harness/recipe/bundle/plan.h"
#include "harness/recipe/resolve/matrix.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/nccl_log.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

class Refusals : public testing::Test, protected Project {
 protected:
  Strings codes(const std::string& line) const { return codes_in(harness_json(split_words(line))); }
  std::string complaint(const std::string& line, std::map<std::string, std::string> environment) const {
    return process::run({harness_binary(), split_words(line), std::move(environment), root()}).err;
  }
};

TEST_F(Refusals, OfNamesThatNothingHas) {
  EXPECT_THAT(codes("gpu run h100-trainig"), ElementsAre("unknown-scenario"));
  EXPECT_THAT(codes("gpu history"), ElementsAre("no-history"));
  EXPECT_THAT(codes("pins bump tuning v2"), ElementsAre("no-such-pin"));
  EXPECT_THAT(complaint("query --service eks --selector components.gpu.valuse", {}), HasSubstr("[not-found]"));
}

TEST_F(Refusals, OfAQueryThatMustNameItsOs) {
  overlay("gke-cos", "criteria: {service: gke, os: cos}");
  EXPECT_THAT(complaint("recipe --service gke", {}), HasSubstr("[os-required]"));
}

TEST_F(Refusals, OfAMachineThatLacksSomething) {
  EXPECT_THAT(complaint("cache prune", {{"AICR_HARNESS_CACHE", ""}, {"XDG_CACHE_HOME", ""}, {"HOME", ""}}),
              HasSubstr("[no-cache-folder]"));
  commit("First");
  write(".git/config", "[broken");
  EXPECT_THAT(codes("diff HEAD"), ElementsAre("git-failed"));
}

TEST_F(Refusals, AndRemarksOnWhereAPinComesFrom) {
  write("index.yaml", "entries: none\n");
  EXPECT_THAT(codes("pins audit --index index.yaml"), Contains("bad-index"));
  write("index.yaml", "entries: {certs: [{version: v1.2.0}, {version: 25.3.0}], gpu: [{version: v2.0.0}]}\n");
  EXPECT_THAT(codes("pins audit --index index.yaml"), Contains("pin-renumbered"));
  overlay("aks",
          "criteria: {service: aks}\ncomponentRefs: [{name: gpu, version: v1.0.0, source: 'https://example.org'}]");
  EXPECT_THAT(codes("pins bump gpu v3.0.0 --dry-run"), Contains("pin-other-source"));
}

TEST_F(Refusals, AndRemarksOnNcclRuns) {
  write("ab.log", NcclLog{.hosts = {"a", "b"}}.text());
  write("recipe.yaml", "{kind: RecipeResult, criteria: {service: eks, accelerator: h100}}");
  EXPECT_THAT(codes("nccl check ab.log --recipe recipe.yaml"), ElementsAre("no-constraint"));
  replace("recipe.yaml", "}}",
          "}, validation: {performance: {constraints: [{name: nccl-all-reduce-bw, value: '>= 300'}]}}}");
  EXPECT_THAT(codes("nccl check ab.log --recipe recipe.yaml"), Contains("nccl-skipped-by-aicr"));
  write("ac.log", NcclLog{.busbw = 100, .hosts = {"a", "c"}}.text());
  write("bc.log", NcclLog{.busbw = 100, .hosts = {"b", "c"}}.text());
  EXPECT_THAT(codes("nccl check ab.log ac.log bc.log --constraint 300"), Contains("nccl-slow-node"));
}

TEST_F(Refusals, AndRemarksOnPathsOfTheRegistry) {
  write("recipes/registry.yaml",
        read("recipes/registry.yaml") +
            "  - {name: store, displayName: Store, storageClassPaths: [volume.class], nodeScheduling: {system: "
            "{}, nodeCountPaths: [pod.count]}, helm: {defaultRepository: 'https://example.com', defaultChart: store, "
            "defaultVersion: 1.0.0, defaultNamespace: store}}\n");
  overlay("aks", "criteria: {service: aks}\ncomponentRefs: [{name: store, overrides: {volume: {size: 1}, pod: text}}]");
  const tree::Catalog catalog = load();
  const resolve::Matrix matrix = resolve::resolve_matrix(catalog);
  const bundle::Planner planner(catalog, bundle::parse_options(data("nodes: ['2']")));
  EXPECT_THAT(identities(planner.plan(matrix.recipe_for(matrix.named.at("aks"))).warnings),
              IsSupersetOf({StartsWith("path-blocked"), StartsWith("storage-class-unset")}));
}

TEST_F(Refusals, OfGoldensAndRevisionsThatDiffer) {
  EXPECT_THAT(codes("golden check"), ElementsAre("golden-missing"));
  ASSERT_EQ(harness({"golden", "update"}).status, 0);
  commit("First");
  overlay("eks-training", "base: eks\ncriteria: {service: eks, intent: training}");
  EXPECT_THAT(codes("golden check"), Contains("golden-orphaned"));
  EXPECT_THAT(codes("diff HEAD --exit-code"), ElementsAre("recipe-changed"));
}

}  // namespace
}  // namespace aicr::test
