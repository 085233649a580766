// Runs each `console` block of the manual on a copy of this project, page by page.
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

struct Step {
  std::string command;
  Strings shown{};
};

std::vector<Step> steps_of(const std::string& page) {
  std::vector<Step> steps;
  bool in_console = false;
  for (const std::string& line : split_lines(page)) {
    if (line.starts_with("```")) {
      in_console = line == "```console";
    } else if (in_console && line.starts_with("$ ")) {
      steps.push_back({line.substr(2)});
    } else if (in_console && line.starts_with("> ")) {
      steps.back().command += "\n" + line.substr(2);
    } else if (in_console) {
      steps.back().shown.push_back(line);
    }
  }
  return steps;
}

// Counts, line numbers and column widths move with the tree, and the manual is still right.
std::string without_figures(std::string text) {
  std::erase_if(text, [](char c) { return is_digit(c) || c == ','; });
  return join(split_words(text), " ");
}

// The lines must come in their order. "..." stands for any text.
void expect_shown(const Step& step, const std::string& output) {
  const std::string printed = without_figures(output);
  std::size_t position = 0;
  for (const std::string& part : split(replace_all(join(step.shown, "\n"), "...", "\n"), '\n')) {
    const std::string wanted = without_figures(part);
    const std::size_t found = printed.find(wanted, position);
    ASSERT_NE(found, std::string::npos) << "`" << step.command << "` does not print: " << part << "\n" << output;
    position = found + wanted.size();
  }
}

class Reader : public Project {
 public:
  Reader() {
    use_own_recipes();
    for (const char* name : {"aicr-harness.yaml", "fixtures", "golden", "scenarios"})
      fs::copy(source_root() / name, path(name), fs::copy_options::recursive);
    write("README.md", read_file(source_root() / "README.md"));
    commit("Before the samples");
    git({"config", "user.name", "tests"});
    git({"config", "user.email", "tests@example.com"});
  }

  // A command must exit with 1 if its sample says "failed", and otherwise with 0.
  void follow(const std::string& page) const {
    const std::map<std::string, std::string> environment{
        {"PATH", harness_binary().parent_path().string() + ":" + environment_variable("PATH")},
        {"GIT_CONFIG_GLOBAL", "/dev/null"},
        {"GIT_DIR", ""},
        {"GIT_INDEX_FILE", ""}};
    const std::vector<Step> steps = steps_of(read_file(source_root() / page));
    ASSERT_THAT(steps, Not(IsEmpty())) << page;
    for (const Step& step : steps) {
      const process::Result result = process::run({"sh", {"-c", step.command}, environment, root()});
      const int status = contains(join(step.shown, "\n"), "failed") ? 1 : 0;
      ASSERT_EQ(result.status, status) << step.command << "\n" << result.out << result.err;
      expect_shown(step, result.out + result.err);
    }
  }
};

constexpr const char* bump_guide = "docs/bump.md";
Strings pages_without_tools() { return {"docs/goldens.md", "docs/lint.md", "docs/resolving.md"}; }
Strings pages_with_tools() { return {"README.md", "docs/charts.md", "docs/kwok.md", "docs/verdict.md"}; }

std::string name_of_page(const testing::TestParamInfo<std::string>& page) { return fs::path(page.param).stem(); }

class Samples : public testing::TestWithParam<std::string> {};
TEST_P(Samples, AreWhatTheProgramPrints) { Reader().follow(GetParam()); }
INSTANTIATE_TEST_SUITE_P(Manual, Samples, testing::ValuesIn(pages_without_tools()), name_of_page);
INSTANTIATE_TEST_SUITE_P(OnClusterManual, Samples, testing::ValuesIn(pages_with_tools()), name_of_page);

TEST(Manual, HasNoSampleThatIsNotRun) {
  Strings run = pages_without_tools();
  append(run, pages_with_tools());
  run.emplace_back(bump_guide);
  for (const std::string& name : list_files(source_root() / "docs")) {
    const std::string page = "docs/" + name;
    if (!name.ends_with(".md") || has(run, page)) continue;
    EXPECT_THAT(steps_of(read_file(source_root() / page)), IsEmpty()) << "add " << page << " to the pages above";
  }
}

TEST(BumpGuide, WorksAsItIsWritten) {
  const Reader project;
  ASSERT_NO_FATAL_FAILURE(project.follow(bump_guide));
  EXPECT_THAT(project.read("recipes/README.md"),
              AllOf(HasSubstr("| kgateway | v2.0.0 (held back) |"), HasSubstr("| gpu-operator | v26.3.3 |")));
  EXPECT_THAT(project.read("recipes/registry.yaml"), HasSubstr("defaultChart: nodewright-operator\n"));
  EXPECT_THAT(project.git({"diff", "--name-only", "main", "HEAD"}),
              AllOf(HasSubstr("recipes/registry.yaml"), HasSubstr("golden/"), HasSubstr("recipes/README.md")));
  EXPECT_THAT(project.read("pull-request.md"),
              AllOf(StartsWith("## Bump gpu-operator to v26.3.3"), HasSubstr("Stays on the supported patch release")));
}

}  // namespace
}  // namespace aicr::test
