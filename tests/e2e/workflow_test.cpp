// The workflow that `init` writes, and how `make` learns what a system lacks.
#include <re2/re2.h>
#include <unistd.h>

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

  const Values& steps() const { return workflow_["jobs"]["qualify"]["steps"].items(); }

  std::string text_;
  Value workflow_;
};

TEST_F(Workflow, IsCallableAndNeedsNothingThatAForkLacks) {
  EXPECT_TRUE(workflow_["on"]["workflow_call"].is_map());
  EXPECT_THAT(text_, AllOf(Not(HasSubstr("vars.")), Not(HasSubstr("secrets.")), Not(HasSubstr("continue-on-error"))));
  std::size_t actions = 0;
  for (const Value& step : steps()) {
    EXPECT_THAT(step["run"].text(), Not(HasSubstr("${{"))) << "an input must stay text";
    if (!step["uses"].exists()) continue;
    ++actions;
    EXPECT_TRUE(RE2::FullMatch(step["uses"].text(), "[\\w/-]+@[0-9a-f]{40}")) << step["uses"].text();
  }
  EXPECT_GT(actions, 0);
}

TEST_F(Workflow, ItsVerdictAnnotatesSummarisesAndRequires) {
  const auto qualify = [&](const std::string& required) {
    return process::run({"bash",
                         {"-c", yaml::find_named(Value::list(steps()), "Qualify")["run"].text()},
                         {{"PATH", harness_binary().parent_path().string() + ":" + environment_variable("PATH")},
                          {"REQUIRE", required},
                          {"TREE", "--recipes 'recipes'"},
                          {"RUNNER_TEMP", root()},
                          {"GITHUB_STEP_SUMMARY", path("summary")}},
                         root()});
  };
  harness({"golden", "update"});
  EXPECT_EQ(qualify("lint").status, 0);
  EXPECT_THAT(read("summary"), StartsWith("## Qualification: passed"));
  EXPECT_NE(qualify("charts,kwok").status, 0) << "no chart is at hand and nothing was simulated";
  replace("recipes/overlays/eks-training.yaml", "fast", "slow");
  EXPECT_THAT(qualify("lint").out, HasSubstr("::error file=recipes/overlays/eks-training.yaml"));
}

TEST_F(Workflow, AllThatInitWritesPassesAStrictYamllint) {
  const std::string rules =
      "{extends: default, rules: {line-length: {max: 200}, document-start: disable, truthy: disable, empty-values: "
      "enable, octal-values: enable}}";
  const process::Result result =
      process::run({"yamllint", {"--strict", "-d", rules, ".github", "scenarios", "aicr-harness.yaml"}, {}, root()});
  EXPECT_EQ(result.status, 0) << result.out;
}

TEST(Packages, AreAskedForByWhatTheyBring) {
  const Project project;
  write_file(project.path("ci/install-packages.sh"), read_file(source_root() / "ci/install-packages.sh"),
             Access::executable);
  project.write("ci/packages.txt", "here <vector> none -\nhere sh none -\nbuild <no/such.h> old|new -\n");
  // An apt that offers only the second name, and whose package does not bring the header.
  write_file(project.path("bin/apt-cache"), "#!/bin/sh\n[ \"$2\" = old ] || echo ' Candidate: 1.0'\n",
             Access::executable);
  write_file(project.path("bin/apt-get"), "#!/bin/sh\necho \"$@\"\n", Access::executable);
  const auto ask = [&](const std::string& group) {
    return process::run({project.path("ci/install-packages.sh"),
                         {group},
                         {{"PATH", project.path("bin").string() + ":" + environment_variable("PATH")}}});
  };
  const process::Result present = ask("here");
  EXPECT_EQ(present.status, 0);
  EXPECT_EQ(present.out, "");
  const process::Result lacking = ask("build");
  EXPECT_EQ(lacking.status, 3);
  EXPECT_THAT(lacking.err, AllOf(HasSubstr("<no/such.h>"), HasSubstr("conda.sh")));
  EXPECT_THAT(lacking.out + lacking.err, HasSubstr(::geteuid() == 0 ? "ca-certificates new" : "sudo"));
}

}  // namespace
}  // namespace aicr::test
