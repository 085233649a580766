#include "harness/support/yaml/json.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

class Goldens : public testing::Test, protected Project {
 protected:
  void SetUp() override { ASSERT_EQ(harness({"golden", "update"}).status, 0); }

  process::Result check() const { return harness({"golden", "check"}); }

  std::map<std::string, std::string> stored() const {
    std::map<std::string, std::string> files;
    for (const std::string& name : list_files(path("golden"))) files[name] = read("golden/" + name);
    return files;
  }
};

TEST_F(Goldens, ShowAChangedValueOnceWithItsLineAndReach) {
  replace("recipes/components/gpu/values.yaml", "info", "debug");
  const auto before = stored();
  const process::Result result = check();
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(
      result.out,
      StartsWith("recipes/components/gpu/values.yaml:2: logLevel: debug\n"
                 "    gpu values.agent.logLevel: info -> debug\n"
                 "    reaches 2 named recipes (2 distinct, 12,599 queries): eks, eks-training\n\ngoldens  failed"));
  EXPECT_EQ(stored(), before) << "check must never write";
}

TEST_F(Goldens, TraceAManifestChangeToTheValueBehindIt) {
  replace("recipes/overlays/eks-training.yaml", "fast", "slow");
  const Value causes = harness_json({"golden", "check"})["causes"];
  ASSERT_EQ(causes.size(), 1);
  EXPECT_EQ(causes.items()[0]["lines"], data("[{file: recipes/overlays/eks-training.yaml, line: 12}]"));
  EXPECT_THAT(yaml::to_json(causes), AllOf(HasSubstr("values.profile"), HasSubstr("ConfigMap/tuning.data.profile")));
}

TEST_F(Goldens, BlameTheNullThatDeletesAValue) {
  overlay("eks",
          "criteria: {service: eks}\ncomponentRefs:\n  - name: gpu\n    overrides:\n      agent:\n        mode: null");
  EXPECT_THAT(check().out,
              StartsWith("recipes/overlays/eks.yaml:11: mode: null\n    gpu values.agent.mode: removed shared\n"));
}

TEST_F(Goldens, IgnoreCommentsKeyOrderAnchorsAndLineEnds) {
  const auto before = stored();
  write("recipes/components/gpu/values.yaml",
        "\xEF\xBB\xBF# Why.\r\nagent:\r\n  <<: &m {mode: shared}\r\n  logLevel: 'info'\r\n");
  write("recipes/checks/gpu/health-check.yaml",
        "spec:\n  timeout: 5m  # Reworded.\nkind: Test\napiVersion: chainsaw.kyverno.io/v1alpha1\n");
  replace("recipes/components/tuning/manifests/tuning.yaml", "apiVersion: v1\nkind: ConfigMap",
          "# New.\nkind: ConfigMap\napiVersion: v1");
  EXPECT_EQ(check().status, 0);
  harness({"golden", "update"});
  EXPECT_EQ(stored(), before);
}

TEST_F(Goldens, NoticeEveryKindOfChange) {
  const std::vector<std::array<std::string, 4>> edits{
      {"checks/gpu/health-check.yaml", "5m", "6m", "gpu health-check.spec.timeout: 5m -> 6m"},
      {"registry.yaml", "v1.2.0", "v1.3.0", "certs ref.version: v1.2.0 -> v1.3.0"},
      {"registry.yaml", "[agent.nodeSelector]", "[agent.selector]", "in the scenario scheduled"},
      {"registry.yaml", "  - name: gpu\n", "  - name: gpu\n    hasSelfRefCRDs: true\n",
       "disableValidation: added true"},
      {"overlays/base.yaml", "1.33", "1.34", R"(">= 1.33" -> ">= 1.34")"},
      {"overlays/base.yaml", "      dependencyRefs: [certs]\n", "", "gpu ref.dependencyRefs: removed [certs]"},
      {"overlays/eks.yaml", "{service: eks}", "{service: eks, os: cos}", "now refused: needs --os cos"},
      {"overlays/eks.yaml", "{service: eks}", "{service: mine}", "new, with a criteria value"},
      {"components/certs/values.yaml", "1", "'1'", R"(1 -> "1" (now a string))"},
      {"components/tuning/manifests/tuning.yaml", "ConfigMap", "Secret", "Secret/tuning: added"}};
  for (const auto& [file, from, to, shown] : edits) {
    const std::string original = read("recipes/" + file);
    replace("recipes/" + file, from, to);
    const process::Result result = check();
    EXPECT_EQ(result.status, 1) << shown;
    EXPECT_THAT(result.out, HasSubstr(shown));
    write("recipes/" + file, original);
  }
}

TEST_F(Goldens, ShowANewComponentAsOneChange) {
  overlay("eks",
          "criteria: {service: eks}\ncomponentRefs:\n  - {name: aaa, type: Helm, namespace: a, source: "
          "'https://a.example.com', version: 1.0.0}");
  const Value report = harness_json({"golden", "check"});
  ASSERT_EQ(report["causes"].size(), 1);
  Strings messages;
  for (const Value& finding : report["findings"].items()) messages.push_back(finding["message"].text());
  EXPECT_THAT(messages, testing::Contains(StartsWith("aaa is added")));
}

TEST_F(Goldens, FailWhenMissingOrOrphanedAndPruneOnlyTheirOwn) {
  fs::copy(path("golden/components/gpu"), path("golden/components/old"));
  write("golden/notes.yaml", "mine: true\n");
  const Strings copies{"golden/of-a-layer/queries.golden.yaml", "golden/components/gpu/values.before.yaml"};
  for (const std::string& copy : copies) write(copy, read("golden/queries.golden.yaml"));
  fs::remove(path("golden/components/certs/values.golden.yaml"));
  const process::Result result = check();
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, AllOf(HasSubstr("1 golden missing"), HasSubstr("goldens orphaned")));

  EXPECT_EQ(harness({"golden", "update", "--component", "certs"}).status, 0);
  EXPECT_TRUE(is_folder(path("golden/components/old"))) << "a filtered run never prunes";
  EXPECT_EQ(harness({"golden", "update"}).status, 0);
  EXPECT_FALSE(is_folder(path("golden/components/old")));
  EXPECT_TRUE(is_file(path("golden/notes.yaml")));
  for (const std::string& copy : copies) EXPECT_TRUE(is_file(path(copy))) << copy;
  EXPECT_EQ(check().status, 0);

  fs::remove_all(path("golden"));
  EXPECT_EQ(check().status, 1);
}

TEST_F(Goldens, UpdateRefusesABrokenTreeAndLaterFormats) {
  replace("golden/queries.golden.yaml", "aicr-harness/v1", "aicr-harness/v9");
  const auto before = stored();
  EXPECT_THAT(harness({"golden", "update"}).err, HasSubstr("upgrade aicr-harness"));
  fs::remove(path("recipes/components/gpu/values.yaml"));
  const process::Result result = harness({"golden", "update"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, StartsWith("recipes/overlays/base.yaml:13: error: there is no file"));
  EXPECT_EQ(stored(), before);
}

TEST_F(Goldens, UpdateRepairsADamagedFile) {
  replace("golden/components/gpu/values.golden.yaml", "holds:\n", "<<<<<<< HEAD\nholds:\n");
  EXPECT_THAT(check().err, HasSubstr("[bad-golden]"));
  EXPECT_EQ(harness({"golden", "update"}).status, 0);
  EXPECT_EQ(check().status, 0);
}

TEST_F(Goldens, ReviewKeepsOnlyWhatIsAccepted) {
  replace("recipes/components/gpu/values.yaml", "info", "debug");
  replace("recipes/overlays/eks-training.yaml", "fast", "slow");
  const auto before = stored();
  EXPECT_EQ(harness({"golden", "review"}, "").status, 1);
  EXPECT_EQ(stored(), before);
  EXPECT_EQ(harness({"golden", "review"}, "what?\ny\nn\n").status, 1);
  EXPECT_THAT(check().out, AllOf(HasSubstr("fast -> slow"), Not(HasSubstr("logLevel"))));
  EXPECT_EQ(harness({"golden", "review"}, "a\n").status, 0);
  EXPECT_EQ(check().status, 0);
}

TEST_F(Goldens, FollowTheProjectsOwnScenarios) {
  write("scenarios/mine.yaml",
        "apiVersion: aicr-harness/v1\nkind: GoldenScenario\nmetadata: {name: mine}\nspec:\n  deployers: [helm]\n  "
        "flags: {set: 'cm:replicas=7'}\n");
  EXPECT_THAT(check().out, HasSubstr("1 scenario gained: mine"));
  harness({"golden", "update"});
  EXPECT_THAT(read("golden/components/certs/values.golden.yaml"), HasSubstr("replicas: 7"));
  replace("scenarios/mine.yaml", "{set:", "{sett:");
  EXPECT_THAT(check().err, StartsWith("scenarios/mine.yaml:6: error: bundle has no flag 'sett'; did you mean 'set'?"));
}

// gpu-operator's version also stands in the DRA driver's values, which makes these two the hardest pair.
TEST_F(Goldens, MergeInGitWhenBranchesBumpDifferentComponents) {
  use_own_recipes();
  const auto bump = [&](const std::string& component) {
    git({"checkout", "--quiet", "-b", component, "main"});
    const std::string version = load().component(component)["helm"]["defaultVersion"].text();
    replace("recipes/registry.yaml", version, version + "9");
    EXPECT_EQ(check().status, 1);
    harness({"golden", "update"});
    commit("Bump " + component);
  };
  harness({"golden", "update"});
  commit("Start");
  bump("gpu-operator");
  bump("nvidia-dra-driver-gpu");
  git({"merge", "--quiet", "--no-edit", "gpu-operator"});
  EXPECT_EQ(check().status, 0);
}

TEST(OwnTree, PassesQualify) {
  const process::Result result = process::run({harness_binary(), {"qualify"}, {}, source_root()});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

}  // namespace
}  // namespace aicr::test
