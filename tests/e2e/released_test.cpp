// What users stored with an earlier release opens whole. Each project in fixtures/released is as that release wrote it.
#include "harness/support/yaml/json.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

class Released : public testing::Test, protected Project {
 protected:
  void open(const std::string& release) const {
    fs::remove_all(path("recipes"));
    fs::copy(source_root() / "fixtures/released" / release, root(), fs::copy_options::recursive);
  }
};
using OnClusterReleased = Released;

TEST_F(Released, ThePolicyAndGoldensOfTheFirstReleaseStillHold) {
  open("af1d90f");
  const Value report = harness_json({"qualify"});
  EXPECT_EQ(report["result"].text(), "passed");
  EXPECT_EQ(report["waived"].size(), 2U);
  replace("recipes/registry.yaml", "1.1.0", "1.2.0");
  EXPECT_THAT(codes_in(harness_json({"golden", "check"})), ElementsAre("golden-changed"));
}

TEST_F(Released, ScenariosStillLoad) {
  for (const char* release : {"af1d90f", "e475b89"}) {
    const fs::path folder = source_root() / "fixtures/released" / release / "scenarios";
    EXPECT_EQ(harness({"gpu", "run", folder / "gpu/driver-bump.yaml", "--host-only", "--dry-run"}).status, 0)
        << release;
    const process::Result listed = harness({"kwok", "list", "--scenarios", folder});
    EXPECT_THAT(listed.out, HasSubstr("training-fits")) << listed.err;
  }
}

TEST_F(Released, ExcusesOfFormerCodesStillHoldAndHideNothingNew) {
  open("e475b89");
  const Value report = harness_json({"lint", "--strict"});
  EXPECT_EQ(report["result"].text(), "passed") << yaml::to_json(report["findings"]);
  EXPECT_THAT(codes_in(report), Not(testing::AnyOf(Contains("baseline-mended"), Contains("stale-waiver"))));
  EXPECT_EQ(report["waived"].items().at(0)["code"].text(), "placement-ignored");
  replace("recipes/components/tuning/manifests/tuner.yaml", "busybox", "alpine");
  const Value later = harness_json({"lint"});
  EXPECT_EQ(later["result"].text(), "failed") << "the policy makes the former code an error";
  EXPECT_THAT(codes_in(later), IsSupersetOf({"image-short-name", "baseline-mended"}));
}

TEST_F(Released, TheGpuHistoryReadsBackAsItWasWritten) {
  open("e475b89");
  EXPECT_EQ(harness_json({"gpu", "history"})["runs"], Value::list({data(read("gpu-results/history.jsonl"))}));
}

TEST_F(OnClusterReleased, TheWholeProjectQualifiesBeforeAndAfterItsBaselineIsWrittenAgain) {
  open("e475b89");
  const Value simulated = harness_json({"kwok", "test", "--all"});
  EXPECT_EQ(simulated["result"].text(), "passed") << yaml::to_json(simulated["findings"]);
  EXPECT_TRUE(yaml::find_named(simulated["recipes"], "eks")["placements"]["DaemonSet app/tuner-agent"].exists());
  const Strings qualify{"qualify", "--strict", "--require", "charts,kwok"};
  EXPECT_EQ(harness(qualify).status, 0);
  ASSERT_EQ(harness({"baseline", "update"}).status, 0);
  EXPECT_THAT(read("aicr-harness-baseline.yaml"), Not(HasSubstr("missing-dependency")));
  EXPECT_EQ(harness(qualify).status, 0);
}

TEST_F(Released, ALargeManifestThatAGoldenHoldsWholeStillHoldsAndIsThenOutlined) {
  std::string manifest = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: large}\ndata:\n";
  for (int line = 0; line < 2000; ++line) manifest += fmt::format("  key-{0}: the value number {0}\n", line);
  const std::string file = "recipes/components/tuning/manifests/tuning.yaml";
  const std::string golden = "golden/components/tuning/manifests.golden.yaml";
  // A template is stored whole, as every manifest was.
  write(file, "{{- /* A template. */ -}}\n" + manifest);
  harness({"golden", "update"});
  ASSERT_THAT(read(golden), HasSubstr("number 1999"));
  write(file, manifest);
  EXPECT_EQ(harness({"golden", "check"}).status, 0);
  harness({"golden", "update"});
  EXPECT_THAT(read(golden), AllOf(HasSubstr("ConfigMap/large"), HasSubstr("sha256"), Not(HasSubstr("number 1999"))));
  replace(file, "number 1999", "number none");
  EXPECT_EQ(harness({"golden", "check"}).status, 1);
}

}  // namespace
}  // namespace aicr::test
