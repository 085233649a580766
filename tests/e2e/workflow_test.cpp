// The workflow that `init` writes.
#include <re2/re2.h>

#include "harness/support/yaml/reader.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

class Workflow : public testing::Test, protected Project {
 protected:
  void SetUp() override {
    ASSERT_EQ(harness({"init"}).status, 0);
    text_ = read(".github/workflows/aicr-harness.yaml");
    workflow_ = yaml::read_text(text_);
  }

  const Values& steps() const { return workflow_["jobs"]["check"]["steps"].items(); }

  process::Result run_step(std::string_view name, std::map<std::string, std::string> environment = {}) const {
    environment.insert({{"PATH", harness_binary().parent_path().string() + ":" + environment_variable("PATH")},
                        {"TREE", "--recipes 'recipes'"},
                        {"RUNNER_TEMP", runner_.path()},
                        {"GITHUB_ENV", runner_.path() / "env"},
                        {"GITHUB_OUTPUT", runner_.path() / "output"},
                        {"GITHUB_STEP_SUMMARY", runner_.path() / "summary"}});
    const Value step = yaml::find_named(Value::list(steps()), name)
                           .or_else(yaml::find_named(workflow_["jobs"]["push-goldens"]["steps"], name));
    return process::run({"bash", {"-eo", "pipefail", "-c", step["run"].text()}, environment, root()});
  }

  // Each call empties it.
  std::string take(const std::string& file) const {
    std::string text = is_file(runner_.path() / file) ? read_file(runner_.path() / file) : "";
    fs::remove(runner_.path() / file);
    return text;
  }

  TemporaryFolder runner_;

  std::string text_;
  Value workflow_;
};

TEST_F(Workflow, IsCallableAndNeedsNothingThatAForkLacks) {
  EXPECT_TRUE(workflow_["on"]["workflow_call"].is_map());
  EXPECT_THAT(text_, AllOf(Not(HasSubstr("vars.")), Not(HasSubstr("paths:")), Not(HasSubstr("continue-on-error"))));
  EXPECT_FALSE(RE2::PartialMatch(text_, R"(secrets\.\w+ \}\})")) << "each secret needs a fallback";
  EXPECT_EQ(workflow_["permissions"], data("{contents: read}"));
  const process::Result commit = process::run({"git", {"rev-parse", "--show-prefix", "HEAD"}, {}, source_root()});
  const bool knows_commit = commit.ok() && commit.out.starts_with('\n');
  EXPECT_TRUE(RE2::PartialMatch(workflow_["env"]["HARNESS_REF"].text(),
                                knows_commit ? "'[0-9a-f]{40}'" : "'([0-9a-f]{40}|main)'"));
  std::size_t actions = 0;
  for (const Value& step : steps()) {
    EXPECT_THAT(step["run"].text(), Not(HasSubstr("${{"))) << "an input must stay text";
    if (!step["uses"].exists()) continue;
    ++actions;
    EXPECT_TRUE(RE2::FullMatch(step["uses"].text(), "[\\w/-]+@[0-9a-f]{40}")) << step["uses"].text();
  }
  EXPECT_GT(actions, 0);
}

TEST_F(Workflow, GivesAResultForAChangeThatDoesNotConcernIt) {
  commit("First");
  write("docs/guide.md", "Words.");
  commit("Documents");
  ASSERT_EQ(run_step("See what changes").status, 0);
  EXPECT_EQ(take("output"), "");
  EXPECT_THAT(take("summary"), StartsWith("## check passed"));
  write("pkg/bundler.go", "package bundler");
  commit("Code");
  take("env");
  ASSERT_EQ(run_step("See what changes", {{"BEFORE", std::string(40, '0')}}).status, 0);
  EXPECT_EQ(take("output"), "concerns=true\n");
  EXPECT_EQ(take("env"), "BASE=" + git({"rev-parse", "HEAD^"}));
}

TEST_F(Workflow, ItsVerdictAnnotatesAndSummarises) {
  commit("First");
  EXPECT_EQ(run_step("Check", {{"BASE", "HEAD"}}).status, 0);
  EXPECT_THAT(take("summary"), StartsWith("## check passed"));
  write("recipes/overlays/broken.yaml", "spec: [");
  const process::Result failed = run_step("Check", {{"BASE", "HEAD"}});
  EXPECT_NE(failed.status, 0);
  EXPECT_THAT(failed.out, HasSubstr("\n::error file=recipes/overlays/broken.yaml"));
}

TEST_F(Workflow, RefreshesTheGoldensOfABranchAndPushesNothingElse) {
  harness({"golden", "update"});
  commit("First");
  replace("recipes/registry.yaml", "v2.0.0", "v2.1.0");
  commit("Bump");
  git({"init", "--bare", runner_.path() / "remote"});
  git({"remote", "add", "origin", runner_.path() / "remote"});
  git({"push", "--set-upstream", "origin", "main"});
  ASSERT_EQ(run_step("Refresh the goldens of Renovate's branch").status, 0);
  EXPECT_EQ(take("output"), "refreshed=true\n");
  git({"reset", "--hard"});
  const process::Result pushed = run_step("Push it");
  ASSERT_EQ(pushed.status, 0) << pushed.err;
  EXPECT_THAT(split_lines(git({"diff", "--name-only", "origin/main^", "origin/main"})),
              testing::Each(StartsWith("golden/")));
  EXPECT_EQ(harness({"golden", "check"}).status, 0);
}

TEST_F(Workflow, AllThatInitWritesPassesAStrictYamllint) {
  const std::string rules =
      "{extends: default, rules: {line-length: {max: 200}, document-start: disable, truthy: disable, empty-values: "
      "enable, octal-values: enable}}";
  const process::Result result = process::run({"yamllint", {"--strict", "-d", rules, ".github"}, {}, root()});
  EXPECT_EQ(result.status, 0) << result.out;
}

}  // namespace
}  // namespace aicr::test
