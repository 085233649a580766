// Trees of AICR's later generations.
#include "harness/recipe/constraint/condition.h"
#include "harness/recipe/constraint/snapshot.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

using constraint::Grammar;
using constraint::Outcome;

constexpr std::string_view profiled = R"(criteria: {service: aks}
profile:
  name: stack
  default: own
  values:
    own:
      componentRefs: [{name: gpu, overrides: {driver: {enabled: true}}}]
    host:
      constraints: [{name: K8s.server.version, value: ">= 1.34 < 1.36"}]
      readinessConstraints: [{name: OS.release.ID, value: ubuntu}]
      componentRefs: [{name: gpu, overrides: {driver: {enabled: false}}}]
)";

class NewerTree : public testing::Test, protected Project {
 protected:
  void SetUp() override {
    for (const char* file : {"registry", "overlays/base", "overlays/eks", "overlays/eks-training"})
      replace(fmt::format("recipes/{}.yaml", file), "v1alpha2", "v1beta1");
    add("aks", profiled, "v1beta2");
  }

  void add(const std::string& name, std::string_view spec, std::string_view version = "v1beta1") const {
    overlay(name, spec);
    replace("recipes/overlays/" + name + ".yaml", "v1alpha2", version);
  }

  Value recipe(const std::string& flags) const { return harness_json(split_words("recipe " + flags)); }

  std::string refusal(const std::string& line) const {
    const process::Result result = harness(split_words(line));
    EXPECT_EQ(result.status, 2) << line;
    return result.err + result.out;
  }

  void snapshot(std::string_view version) const {
    write("snapshot.yaml",
          fmt::format(
              "apiVersion: aicr.run/v1\nmeasurements:\n- {{type: K8s, subtypes: [{{subtype: server, "
              "data: {{version: {}}}}}]}}\n- {{type: OS, subtypes: [{{subtype: release, data: {{ID: ubuntu}}}}]}}\n",
              version));
  }
};

TEST(Conditions, JoinTermsAndAlternativesOnlyInTheCompoundGrammar) {
  const auto outcome = [](const char* text, const char* actual, Grammar grammar = Grammar::compound) {
    return constraint::parse_condition(text, grammar)->evaluate(actual);
  };
  const char* tracks = ">= 1.34.3-gke.1318 < 1.35.0 || >= 1.35.0-gke.2745";
  EXPECT_EQ(outcome(tracks, "v1.34.3-gke.1400"), Outcome::satisfied);
  EXPECT_EQ(outcome(tracks, "v1.34.3-gke.999"), Outcome::violated);
  EXPECT_EQ(outcome(tracks, "v1.34.3"), Outcome::violated);
  EXPECT_EQ(outcome(tracks, "v1.35.0-gke.2000"), Outcome::violated);
  EXPECT_EQ(outcome(tracks, "v1.36.0"), Outcome::satisfied);
  EXPECT_EQ(outcome(tracks, "latest"), Outcome::not_a_version);
  EXPECT_EQ(outcome("= 24.04", "24.4"), Outcome::satisfied);
  EXPECT_EQ(outcome("= 24.04", "24.04", Grammar::single), Outcome::violated);
  EXPECT_EQ(outcome(">= 1.30 < 1.40", "1.34", Grammar::single), Outcome::not_a_version);
  EXPECT_EQ(outcome(">= 1.34.3-gke.1318", "1.34.3-gke.1", Grammar::single), Outcome::satisfied);
  for (const char* text : {"", "|| a", "a ||", ">= 1.3 <", "!a", ">= 1.2.3-gke.-1"})
    EXPECT_FALSE(constraint::parse_condition(text, Grammar::compound)) << text;
}

TEST(Conditions, NarrowOnlyRangesThatCanBeOrdered) {
  EXPECT_EQ(constraint::narrow(">= 1.34.1 < 1.36.0", ">= 1.35"), ">= 1.35 < 1.36.0");
  EXPECT_EQ(constraint::narrow(">=1.34", ">= 1.30"), ">=1.34");
  EXPECT_EQ(constraint::narrow("> 1.34.0", ">= 1.34.1"), ">= 1.34.1 > 1.34.0");
  EXPECT_EQ(constraint::narrow(">= 1.35", "<= 1.35"), ">= 1.35 <= 1.35");
  for (const char* added : {">= 1.34.1", "< 1.34", "!= 1.35", ">= 1.35 || < 1.2", "ubuntu"})
    EXPECT_EQ(constraint::narrow(">= 1.34", added), std::nullopt) << added;
}

TEST(Conditions, HoldALabelAgainstEveryGpuNode) {
  const auto judge = [](const std::string& labels, const char* text) {
    const Value snapshot =
        data("measurements: [{type: NodeTopology, subtypes: [{subtype: label, data: {" + labels + "}}]}]");
    return constraint::evaluate(snapshot, constraint::gpu_nodes_label, text, Grammar::compound);
  };
  const std::string gpus = "cloud.google.com/gke-accelerator: 'h100|a,b', ";
  EXPECT_TRUE(judge(gpus + "own: 'true|a,b,c'", "own=true").passed);
  EXPECT_THAT(judge(gpus + "own.true: 'true|a', own.no: 'no|b'", "own=true").reason, HasSubstr("fails on b"));
  EXPECT_TRUE(judge(gpus + "own: 'true|c'", "!own").passed);
  EXPECT_FALSE(judge(gpus + "own: 'true|a'", "!own").passed);
  EXPECT_TRUE(judge(gpus + "own: 'true|c (+2 more)'", "!own").unusable);
  EXPECT_FALSE(judge("other: 'x|a'", "!own").passed) << "no GPU node is no proof";
}

TEST_F(NewerTree, WritesTheApiVersionOfItsGeneration) {
  EXPECT_EQ(recipe("--service eks")["apiVersion"], "aicr.run/v1");
  EXPECT_EQ(recipe("--service aks")["apiVersion"], "aicr.run/v1beta2");
  EXPECT_EQ(Project().harness_json({"recipe", "--service", "eks"})["apiVersion"], "aicr.run/v1alpha2");
  const Project between;
  between.overlay("aks", profiled);
  EXPECT_THAT(error_of([&] { between.load(); }), AllOf(StartsWith("api-version aks.yaml:1"), HasSubstr("v1alpha3")));
  between.replace("recipes/overlays/aks.yaml", "v1alpha2", "v1alpha3");
  EXPECT_EQ(between.harness_json({"recipe", "--service", "aks"})["apiVersion"], "aicr.run/v1alpha3");
}

TEST_F(NewerTree, NamesWhatTheHarnessDoesNotKnow) {
  replace("recipes/registry.yaml", "    valueOverrideKeys: [cm]", "    rolloutPolicy: slow");
  EXPECT_EQ(harness({"matrix"}).status, 0);
  const process::Result field = harness({"golden", "update"});
  EXPECT_EQ(field.status, 3);
  EXPECT_THAT(field.err, AllOf(HasSubstr("registry.yaml:5"), HasSubstr("'rolloutPolicy'"), HasSubstr("AICR_BIN")));
  replace("recipes/registry.yaml", "v1beta1", "v2");
  EXPECT_THAT(harness({"golden", "update"}).err, HasSubstr("apiVersion 'aicr.run/v2'"));
}

TEST_F(NewerTree, RefusesACriterionThatNoOverlayStates) {
  EXPECT_THAT(refusal("recipe --intent training"), HasSubstr("add one of: --service eks"));
  EXPECT_THAT(refusal("recipe --service eks --os cos"), HasSubstr("no overlay for the os cos"));
  EXPECT_EQ(Project().harness({"recipe", "--service", "eks", "--os", "cos"}).status, 0);
  add("h100", "criteria: {accelerator: h100}");
  add("h100-eks-cos", "criteria: {service: eks, accelerator: h100, os: cos}");
  EXPECT_THAT(refusal("recipe --service eks --accelerator h100"), HasSubstr("needs --os cos"));
  EXPECT_EQ(recipe("--service eks")["metadata"]["appliedOverlays"], data("[base, eks]"));
}

TEST_F(NewerTree, AppliesAndRecordsTheSelectedProfile) {
  EXPECT_EQ(recipe("--service aks")["metadata"]["selectedProfile"],
            data("{name: stack, value: own, ownedPaths: {gpu: [driver.enabled, enabled]}}"));
  const Value host = recipe("--service aks --profile stack=host");
  EXPECT_EQ(yaml::find_named(host["componentRefs"], "gpu")["overrides"], data("driver: {enabled: false}"));
  EXPECT_EQ(host["constraints"], data("[{name: K8s.server.version, value: '>= 1.34 < 1.36'}]"));
  EXPECT_EQ(host["validation"]["readiness"]["constraints"], data("[{name: OS.release.ID, value: ubuntu}]"));
  EXPECT_THAT(refusal("recipe --service aks --profile stack=hots"), HasSubstr("stack=host or stack=own"));
  EXPECT_THAT(refusal("recipe --service eks --profile stack=host"), HasSubstr("has no profile"));
}

TEST_F(NewerTree, RefusesAProfileThatCannotApply) {
  const auto fault = [&](std::string_view from, std::string_view to) {
    add("aks", replace_all(profiled, from, to), "v1beta2");
    return refusal("matrix");
  };
  EXPECT_THAT(fault("{enabled: false}", "{version: 1}"), HasSubstr("does not set gpu:driver.version"));
  EXPECT_THAT(fault("name: gpu", "name: tuning"), HasSubstr("this recipe does not deploy"));
  EXPECT_THAT(fault(">= 1.34 < 1.36", "< 1.30"), HasSubstr("does not narrow '>= 1.33'"));
  EXPECT_THAT(fault("{driver: {enabled: true}}", "{enabled: true}"), HasSubstr("cannot switch a component"));
  add("training", replace_all(profiled, "service: aks", "intent: training"), "v1beta2");
  EXPECT_THAT(fault("stack", "other"), HasSubstr("a recipe takes one profile"));
}

TEST_F(NewerTree, LocksWhatTheProfileOwns) {
  ASSERT_EQ(harness(split_words("recipe --service aks -o r.yaml")).status, 0);
  for (const std::string flag : {"--set gpuop:driver.enabled=false", "--dynamic gpu:driver", "--set gpu:enabled=false",
                                 "--set-json gpu:driver=1"})
    EXPECT_THAT(refusal("bundle -r r.yaml -o out " + flag), HasSubstr("the profile stack=own owns gpu:")) << flag;
  EXPECT_EQ(harness(split_words("bundle -r r.yaml -o out --set gpu:driver.enabled=true --set gpu:driver.a=1")).status,
            0);
  EXPECT_THAT(read("out/recipe.yaml"), AllOf(HasSubstr("aicr.run/v1beta2"), HasSubstr("selectedProfile")));
}

TEST_F(NewerTree, HasProfilesInItsMatrixAndGoldens) {
  const Value recipes = harness_json({"matrix"})["recipes"];
  EXPECT_THAT(recipes.keys(), ElementsAre("aks", "aks.host", "eks", "eks-training"));
  EXPECT_EQ(recipes["aks.host"], recipe("--service aks --profile stack=host"));
  ASSERT_EQ(harness({"golden", "update"}).status, 0);
  EXPECT_EQ(harness({"golden", "check"}).status, 0);
  replace("recipes/overlays/aks.yaml", "{enabled: false}", "{enabled: maybe}");
  const process::Result result = harness({"golden", "check"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, AllOf(HasSubstr("values.driver.enabled: false -> maybe"), HasSubstr("1 query): aks.host")));
  EXPECT_THAT(harness(split_words("explain gpu driver.enabled --service aks --profile stack=host")).out,
              HasSubstr("profile stack=host"));
}

TEST_F(NewerTree, StopsWhereASnapshotRulesOutWhatWasAskedFor) {
  add("gke", "criteria: {service: gke}\nconstraints: [{name: K8s.server.version, value: '>= 1.34 < 1.35 || >= 1.36'}]");
  snapshot("v1.36.1");
  EXPECT_EQ(recipe("--service gke -s snapshot.yaml")["criteria"]["os"], "any") << "no overlay states the detected OS";
  EXPECT_THAT(refusal("recipe --service aks --profile stack=host -s snapshot.yaml"), HasSubstr("[profile-unmet]"));
  snapshot("v1.35.0");
  EXPECT_THAT(refusal("recipe --service gke -s snapshot.yaml"), HasSubstr("gke fails K8s.server.version"));
  snapshot("unknown");
  EXPECT_THAT(refusal("recipe --service gke -s snapshot.yaml"), HasSubstr("cannot compare 'unknown'"));
}

}  // namespace
}  // namespace aicr::test
