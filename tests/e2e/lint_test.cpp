#include "harness/support/yaml/json.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

class LintCommand : public testing::Test, protected Project {
 protected:
  void pin(const std::string& version, const std::string& above = "") const {
    overlay("eks", above + "criteria: {service: eks}\ncomponentRefs:\n  - name: gpu\n    version: " + version);
  }

  Strings error_codes(const Strings& arguments) const {
    const Value report = harness_json(arguments);
    Strings codes;
    for (const Value& finding : report["findings"].items()) {
      if (finding["severity"].text() == "error") codes.push_back(finding["code"].text());
    }
    return codes;
  }
};

TEST_F(LintCommand, LeadsWithErrorsAndFoldsTheRest) {
  pin("v1.0.0");
  write("recipes/components/certs/values.yaml", "share: 1.10\n");
  const process::Result result = harness({"lint"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, StartsWith("recipes/overlays/eks.yaml:9: error: 'gpu' is pinned to v1.0.0 here"));
  EXPECT_THAT(result.out, HasSubstr("     9 |       version: v1.0.0\n"
                                    "       |                ^\n"
                                    "       = reaches 2 named recipes: eks, eks-training\n"));
  EXPECT_THAT(result.out, AllOf(HasSubstr("1 warning  number-retyped"), Not(HasSubstr("1.10"))));
  EXPECT_THAT(harness({"lint", "--all"}).out, HasSubstr("1.10"));

  const process::Result shown = harness({"lint", "--show", "number-retyped"});
  EXPECT_THAT(shown.out, AllOf(HasSubstr("1.10"), HasSubstr("1 error  pin-shadows-registry")));
  EXPECT_EQ(shown.status, 1) << "--show must not change the verdict";
}

TEST_F(LintCommand, FailsOnWarningsOnlyWhenStrictOrRaised) {
  pin("v2.0.0");
  EXPECT_EQ(harness({"lint"}).status, 0);
  EXPECT_EQ(harness({"lint", "--strict"}).status, 1);
  write("own.yaml", "apiVersion: aicr-harness/v1\nkind: Policy\nspec: {severities: {pin-repeats-registry: error}}\n");
  EXPECT_EQ(harness({"lint", "--policy", "own.yaml"}).status, 1);
}

TEST_F(LintCommand, ShowsWhatAWaiverCovers) {
  pin("v1.0.0");
  write("aicr-harness.yaml", R"(apiVersion: aicr-harness/v1
kind: Policy
spec:
  waivers:
    - {code: pin-shadows-registry, mentions: v1.0.0, reason: It hangs., removeWhen: It is fixed.}
)");
  const process::Result result = harness({"lint", "--all"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, AllOf(HasSubstr("waived by aicr-harness.yaml:5: It hangs."), HasSubstr("; 1 waived")));
  EXPECT_EQ(harness_json({"lint"})["waived"].items().at(0)["removeWhen"].text(), "It is fixed.");
  pin("v0.9.0");
  EXPECT_THAT(error_codes({"lint"}), ElementsAre("stale-waiver", "pin-shadows-registry"));
}

TEST_F(LintCommand, BaselineExcusesOldFindingsWhereverTheyMove) {
  pin("v1.0.0");
  commit("Old faults");
  pin("v1.0.0", "# Moved down.\n");
  replace("recipes/registry.yaml", "components:", "# So did the registry.\ncomponents:");
  const process::Result result = harness({"lint", "--baseline", "main"});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, HasSubstr("1 more already in the baseline"));
  EXPECT_THAT(yaml::to_json(harness_json({"lint", "--baseline", "main"})["alreadyInBaseline"]), HasSubstr("v1.0.0"));
}

TEST_F(LintCommand, BaselineCountsABumpThatAnOldPinHides) {
  pin("v1.0.0");
  commit("Old faults");
  replace("recipes/registry.yaml", "v2.0.0", "v2.1.0");
  EXPECT_THAT(error_codes({"lint", "--baseline", "main"}), ElementsAre("pin-shadows-registry"));
}

TEST_F(LintCommand, BaselineCountsASecondCopyOfAnOldFault) {
  write("recipes/components/certs/values.yaml", "a: {enabled: no}\n");
  fs::copy(path("recipes"), path("old"), fs::copy_options::recursive);
  EXPECT_THAT(error_codes({"lint", "--baseline", "old"}), IsEmpty());
  write("recipes/components/certs/values.yaml", "a: {enabled: no}\nb: {enabled: no}\n");
  EXPECT_THAT(error_codes({"lint", "--baseline", "old"}), ElementsAre("switch-not-boolean"));
}

TEST_F(LintCommand, BaselineDoesNotExcuseWhatWentUnexamined) {
  write("recipes/overlays/broken.yaml", "a: [");
  commit("Broken");
  EXPECT_THAT(error_codes({"lint", "--baseline", "main"}), ElementsAre("yaml-syntax"));
  EXPECT_EQ(harness({"lint", "--baseline", "no-such-branch"}).status, 2);
}

TEST_F(LintCommand, ExaminesADataLayer) {
  write("layer/registry.yaml", "apiVersion: aicr.run/v1alpha2\nkind: ComponentRegistry\ncomponents: []\n");
  write("layer/overlays/mine.yml", read("recipes/overlays/eks.yaml"));
  EXPECT_THAT(harness({"lint", "--data", "layer"}).out,
              StartsWith("layer/overlays/mine.yml:1: error: aicr never loads"));
}

TEST_F(LintCommand, WritesMarkdown) {
  pin("v1.0.0");
  const process::Result result = harness({"lint", "--format", "markdown"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, AllOf(StartsWith("## lint: failed"), HasSubstr("is pinned to v1.0.0")));
}

TEST_F(LintCommand, WritesSarif) {
  write("recipes/overlays/a b.yaml",
        "apiVersion: aicr.run/v1alpha2\nmetadata: {name: \u00e9, nmae: a}\nspec: {criteria: {}}\n");
  const process::Result result = harness({"lint", "--format", "sarif"});
  EXPECT_EQ(result.status, 1);
  const Value run = yaml::read_json(result.out)["runs"].items().at(0);
  const Value first = run["results"].items().at(0);
  EXPECT_EQ(first["ruleId"].text(), "unknown-field");
  EXPECT_EQ(first["locations"].items().at(0)["physicalLocation"],
            data("{artifactLocation: {uri: recipes/overlays/a%20b.yaml}, "
                 "region: {startLine: 2, startColumn: 21, endLine: 2, endColumn: 29}}"));
  EXPECT_THAT(run["tool"]["driver"]["rules"].items().at(0)["help"]["text"].text(), HasSubstr("spelling"));
}

TEST_F(LintCommand, KeepsAUsersTextInsideOneAnnotation) {
  write("recipes/overlays/a,b.yaml", "apiVersion: aicr.run/v1alpha2\n\"x\\n::stop::%\": 1\nmetadata: {name: a}\n");
  const process::Result result = harness({"lint", "--format", "github"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, StartsWith("::error file=recipes/overlays/a%2Cb.yaml,line=2,col=1,title=unknown-field::"
                                     "nothing reads 'x%0A::stop::%25'"));
  EXPECT_THAT(result.out, Not(HasSubstr("\n::stop")));
}

TEST_F(LintCommand, ReportsABadPolicyInEveryFormat) {
  write("aicr-harness.yaml", "apiVersion: aicr-harness/v1\nkind: Policy\nspec: {waiver: []}\n");
  for (const char* format : {"json", "sarif", "github"}) {
    const process::Result result = harness({"lint", "--format", format});
    EXPECT_EQ(result.status, 2) << format;
    EXPECT_THAT(result.out, HasSubstr("did you mean 'waivers'?")) << format;
  }
}

TEST_F(LintCommand, ExplainsARuleWithoutATree) {
  fs::remove_all(path("recipes"));
  EXPECT_THAT(harness({"lint", "--explain", "floor-lowered"}).out,
              AllOf(StartsWith("floor-lowered (error)"), HasSubstr("\nFix\n")));
  EXPECT_THAT(harness({"lint", "--explain", "golden-changed"}).out,
              HasSubstr("Owner: goldens. Kind: failure. It cannot be waived."));
  const process::Result unknown = harness({"lint", "--explain", "floor-lowerd"});
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("did you mean 'floor-lowered'?"));
}

TEST_F(LintCommand, PassesTheProjectsOwnTreeAlikeOnAnyNumberOfThreads) {
  const process::Result one = harness({"lint", "--recipes", source_root(), "--strict", "--all", "--jobs", "1"});
  EXPECT_EQ(one.status, 0) << one.out;
  EXPECT_EQ(harness({"lint", "--recipes", source_root(), "--strict", "--all", "--jobs", "4"}).out, one.out);
}

TEST_F(LintCommand, TakesNoSchemaForTheFieldsThatItDescribes) {
  const std::string schema = "{openAPIV3Schema: {properties: {matchLabels: {maxProperties: 8}}}}";
  write("recipes/components/tuning/manifests/tuning.yaml",
        "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a.example.com}, spec: "
        "{versions: [{schema: " +
            schema + "}]}}");
  EXPECT_THAT(error_codes({"lint"}), IsEmpty());
  replace("recipes/components/tuning/manifests/tuning.yaml", "openAPIV3Schema", "other");
  EXPECT_THAT(error_codes({"lint"}), ElementsAre("manifest-retyped"));
}

}  // namespace
}  // namespace aicr::test
