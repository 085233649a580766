// When a result of `kwok test` still holds, and what `qualify` makes of it.
#include "tests/helpers/on_cluster_kwok.h"

namespace aicr::test {
namespace {

TEST_F(OnClusterKwok, EvidenceHoldsUntilWhatItRestsOnChanges) {
  keep_two_recipes();
  EXPECT_EQ(qualified("--charts charts"), "skipped");
  EXPECT_EQ(test("--all --clusters 1").status, 1);
  EXPECT_EQ(qualified("--charts charts"), "failed recipes/registry.yaml:36");
  EXPECT_THAT(test("--all").out, HasSubstr("2 recipes from stored evidence"));
  EXPECT_THAT(test("sound --fresh").out, AllOf(HasSubstr("1 passed"), Not(HasSubstr("stored evidence"))));

  write("recipes/registry.yaml", "# A comment.\n" + read("recipes/registry.yaml"));
  replace("recipes/overlays/loose-job.yaml", "overrides: {", "overrides: {typo: {a: 1}, ");
  EXPECT_EQ(qualified("--charts charts"), "failed recipes/registry.yaml:37");
  write("aicr-harness.yaml", "{apiVersion: aicr-harness/v1, kind: Policy, spec: {severities: {wrong-node: note}}}");
  EXPECT_THAT(qualified("--charts charts"), StartsWith("passed"));

  fs::create_directories(path("fixtures/charts"));
  fs::copy(path("charts/app-1.0.0"), path("fixtures/charts/app"), fs::copy_options::recursive);
  EXPECT_EQ(qualified("--charts stand-ins"), "skipped");
  write("charts/app-1.0.0/README.md", "New.");
  EXPECT_EQ(qualified("--charts charts"), "skipped");
}

TEST_F(OnClusterKwok, VerboseSaysWhyEvidenceWasNotReused) {
  keep_two_recipes();
  EXPECT_THAT(test("sound --verbose").err, HasSubstr("the evidence for sound is absent"));
  EXPECT_THAT(test("sound --verbose").err, Not(HasSubstr("the evidence for")));
  EXPECT_THAT(test("sound --verbose --fresh").err, HasSubstr("because of --fresh"));
  write("charts/app-1.0.0/README.md", "New.");
  EXPECT_THAT(test("sound --verbose").err, HasSubstr("after a change to app"));
}

TEST_F(OnClusterKwok, ShardsAddUpInAnotherCheckoutAndCache) {
  keep_two_recipes();
  for (const char* shard : {"1", "2"}) {
    const process::Result result =
        test(fmt::format("--all --format json --recipes {} --shard {}/2", root().string(), shard));
    EXPECT_EQ(yaml::read_json(result.out)["recipes"].size(), 1);
    write(fmt::format("{}.json", shard), result.out);
  }
  EXPECT_EQ(test("--all --shard 4/4").status, 3) << "it has no work";
  for (const std::string& name : list_folder(path("cache"))) {
    if (name != "tools") fs::remove_all(path("cache/" + name));
  }
  fs::rename(path("charts"), path("moved"));
  const std::string both = "--charts moved --kwok-results 1.json --kwok-results 2.json";
  EXPECT_EQ(qualified(both + " --kwok-results 1.json"), "failed recipes/registry.yaml:36");
  EXPECT_EQ(qualified("--charts moved --kwok-results 2.json"), "could-not-run");
  EXPECT_THAT(process::run(command("qualify --charts moved --kwok-results 2.json")).out,
              HasSubstr("no result for loose-job"));
  replace("moved/app-1.0.0/values.yaml", "Deployment", "StatefulSet");
  EXPECT_EQ(qualified(both), "could-not-run");
}

TEST_F(OnClusterKwok, ChangedFollowsEveryInput) {
  keep_two_recipes();
  write(".gitignore", "cache\npulled\n");
  fs::copy(path("charts"), path("pulled"), fs::copy_options::recursive);
  commit("First");
  write("recipes/registry.yaml", "# A comment.\n" + read("recipes/registry.yaml"));
  const process::Result unchanged = test("--changed HEAD");
  EXPECT_EQ(unchanged.status, 0);
  EXPECT_THAT(unchanged.out, HasSubstr("no change since HEAD"));
  EXPECT_EQ(process::run(command("kwok test --changed HEAD --charts pulled")).status, 0) << "git ignores these";

  replace("recipes/registry.yaml", "[controller.nodeSelector]", "[controller.nodeSelector, setup.nodeSelector]");
  const Value report = json_of("kwok test --charts charts --changed HEAD");
  EXPECT_EQ(report["result"].text(), "passed");
  ASSERT_EQ(report["recipes"].size(), 1);
  EXPECT_EQ(report["recipes"].items()[0]["name"].text(), "loose-job");

  const auto from_source = [](const char* name) { return read_file(source_root() / name); };
  const std::map<std::string, std::string> edits{
      {"charts/app-1.0.0/README.md", "New."},
      {"scenarios/default.yaml", replace_all(from_source("scenarios/kwok/default.yaml"), "gpu: 2", "gpu: 3")},
      {"kwok/profiles/h100.yaml",
       replace_all(from_source("simulators/kwok/profiles/eks/h100.yaml"), "amd64", "arm64")}};
  for (const auto& [file, text] : edits) {
    commit("Before " + file);
    EXPECT_EQ(changed_since("HEAD"), "0 recipes") << file;
    write(file, text);
    EXPECT_EQ(changed_since("HEAD"), "2 recipes") << file;
  }
}

TEST_F(OnClusterKwok, ABaselineRevisionExcusesOldFaultsFromStoredEvidence) {
  keep_two_recipes();
  write(".gitignore", "cache\n");
  commit("First");
  const process::Result result = test("loose-job --baseline HEAD");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, AllOf(HasSubstr("1 recipe from stored evidence"), HasSubstr("already in the baseline")));
}

TEST_F(OnClusterKwok, APassOfTheFullLaneDoesNotOutliveABrokenSecret) {
  keep_two_recipes();
  write("charts/app-1.0.0/templates/secret.yaml",
        "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\ndata: {token: {{ .Values.token | default \"YWJj\" }} "
        "}\n");
  write(".gitignore", "cache\n");
  commit("First");
  EXPECT_EQ(test("sound --lane full").status, 0);
  replace("recipes/overlays/base.yaml", "name: app", "name: app\n      overrides: {token: not base64}");
  EXPECT_EQ(test("sound --lane full --changed HEAD").status, 1);
}

TEST_F(OnClusterKwok, QualifyCountsEveryReportThatItIsHanded) {
  keep_two_recipes();
  fs::remove(path("recipes/overlays/loose-job.yaml"));
  write("charts/app-1.0.0/templates/secret.yaml",
        "apiVersion: v1\nkind: Secret\nmetadata: {name: a, namespace: nowhere}\n");
  write("fast.json", test("--all --format json").out);
  write("helm.json", test("sound --deployer helm --format json").out);
  const std::string both = "--charts charts --kwok-results fast.json --kwok-results helm.json";
  EXPECT_EQ(qualified("--charts charts --kwok-results fast.json"), "passed");
  EXPECT_EQ(qualified(both), "failed");
  EXPECT_THAT(codes_in(json_of("qualify " + both)), Contains("deploy-failed"));
  EXPECT_EQ(qualified("--charts charts"), "failed");
  replace("helm.json", "\"default\"", "\"from-a-file\"");
  EXPECT_EQ(qualified(both), "could-not-run");
  write("helm.json", R"({"treeDigest": "abc", "recipes": []})");
  EXPECT_EQ(json_of("qualify " + both)["gaps"].items().at(0)["code"].text(), "stale-results");
}

TEST_F(OnClusterKwok, EveryFormatSaysWhatAPassDoesNotCover) {
  keep_two_recipes();
  fs::remove(path("recipes/overlays/loose-job.yaml"));
  write("operators/app.yaml",
        "{apiVersion: aicr-harness/v1, kind: OperatorModel, name: app, checked: {app: {read: [0.7.0]}}, rules: []}");
  write("charts/app-1.0.0/templates/widget.yaml",
        "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: unmodelled}\n");
  EXPECT_THAT(codes_in(json_of("qualify --charts charts")), Contains("no-evidence"));
  ASSERT_EQ(test("--all").status, 0);
  EXPECT_THAT(codes_in(json_of("qualify --charts charts")),
              AllOf(Contains("not-simulated"), Not(Contains("model-unchecked"))));
  for (const std::string format : {"text", "json", "markdown", "html", "junit", "sarif", "github"}) {
    EXPECT_THAT(process::run(command("qualify --charts charts --all --format " + format)).out,
                AllOf(HasSubstr("0.7.0"), HasSubstr("unmodelled has no model"), HasSubstr("what containers do")))
        << format;
  }
}

}  // namespace
}  // namespace aicr::test
