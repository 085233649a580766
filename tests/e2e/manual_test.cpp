// The manual's generated parts are current, and whatever points at it or from it leads somewhere.
#include <re2/re2.h>

#include "harness/recipe/tree/rules.h"
#include "harness/support/base/builtin.h"
#include "harness/versions/pins/catalog_page.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

// `regions` has the text that belongs between each pair of markers.
void expect_filled(const std::string& name, const std::map<std::string, std::string>& regions) {
  const fs::path path = source_root() / "docs" / name;
  const std::string written = read_file(path);
  std::string wanted = written;
  for (const auto& [region, text] : regions) wanted = pins::filled_page({path, region}, wanted, text);
  if (wanted == written) return;
  const fs::path fresh = harness_binary().parent_path() / name;
  write_file(fresh, wanted);
  ADD_FAILURE() << "the page is out of date; run: cp " << fresh.string() << " " << path.string();
}

std::string printed_as_section(const Strings& arguments) {
  const process::Result result = Project().harness(arguments);
  EXPECT_EQ(result.status, 0) << result.err;
  return "#" + replace_all(result.out, "\n#", "\n##");
}

TEST(Manual, HasTodaysCommandsAndCodes) {
  expect_filled("reference.md", {{"COMMANDS", printed_as_section({"reference"})},
                                 {"CODES", printed_as_section({"lint", "--explain", "all", "--format", "markdown"})}});
}

TEST(Manual, HasTodaysSwitchesAndValidations) {
  std::string table = "| Switch | On since | When it is on |\n|---|---|---|\n";
  for (const Entry& entry : tree::rule_switches().entries()) {
    const std::string about = replace_all(entry.value["about"].text(), "|", "\\|");
    table += fmt::format("| `{}` | {} | {} |\n", entry.key, entry.value["since"].text(), about);
  }
  const Value validations = yaml::read_document(builtin_source("harness/recipe/bundle/data/validations.yaml"));
  std::string functions;
  for (const Entry& entry : validations["functions"].entries()) functions += fmt::format("`{}`\n", entry.key);
  expect_filled("compatibility.md", {{"SWITCHES", table}, {"VALIDATIONS", functions}});
}

TEST(Manual, HasTodaysComponents) {
  const process::Result result = process::run({harness_binary(), {"catalog", "--check"}, {}, source_root()});
  EXPECT_EQ(result.status, 0) << result.out;
}

Strings matches_in(const std::string& text, const RE2& pattern) {
  Strings found;
  re2::StringPiece rest(text);
  for (std::string match; RE2::FindAndConsume(&rest, pattern, &match);) found.push_back(match);
  return found;
}

std::string prose_of(const fs::path& page) {
  static const RE2 code_block("(?ms)^```.*?^```");
  std::string text = read_file(page);
  RE2::GlobalReplace(&text, code_block, "");
  return text;
}

// As GitHub makes them. Of two equal headings, a link leads to the first.
Strings anchors_of(const fs::path& page) {
  static const RE2 heading("(?m)^#+ (.*)$");
  Strings anchors;
  for (std::string title : matches_in(prose_of(page), heading)) {
    std::erase_if(title, [](char c) { return !is_alnum(c) && c != ' ' && c != '-' && c != '_'; });
    anchors.push_back(replace_all(lower(title), " ", "-"));
  }
  return anchors;
}

TEST(Manual, HasNoBrokenLink) {
  static const RE2 relative_link(R"(\]\(([^):\s]+)\))");
  std::map<fs::path, Strings> anchors;
  for (const char* name : {"README.md", "CHANGELOG.md"}) anchors[source_root() / name] = {};
  for (const std::string& name : list_files(source_root() / "docs")) {
    if (name.ends_with(".md")) anchors[source_root() / "docs" / name] = {};
  }
  for (auto& [page, names] : anchors) names = anchors_of(page);

  for (const auto& [page, own_anchors] : anchors) {
    const Strings links = matches_in(prose_of(page), relative_link);
    EXPECT_THAT(links, Not(IsEmpty())) << page;
    for (const std::string& link : links) {
      const Strings parts = split(link, '#');
      const fs::path target = link.starts_with('#') ? page : (page.parent_path() / parts.front()).lexically_normal();
      const bool has_anchor = anchors.contains(target) && has(anchors.at(target), parts.back());
      EXPECT_TRUE(contains(link, "#") ? has_anchor : fs::exists(target)) << page << " links to " << link;
    }
  }
}

TEST(Manual, HasEachPageThatTheSourcesName) {
  static const RE2 named_page(R"((?:^|[^/\w])(docs/[\w-]+\.md))", RE2::Latin1);
  Strings sources{"Makefile", "aicr-harness.yaml"};
  for (const char* folder : {"ci", "fixtures", "harness", "recipes", "scenarios", "simulators"}) {
    for (const std::string& name : list_files(source_root() / folder)) sources.push_back(fs::path(folder) / name);
  }
  Strings named;
  for (const std::string& source : sources) {
    for (const std::string& page : matches_in(read_file(source_root() / source), named_page)) {
      if (page == "docs/components.md") continue;  // Where a user's project has its catalog.
      EXPECT_TRUE(is_file(source_root() / page)) << source << " names " << page;
      add_once(named, page);
    }
  }
  EXPECT_THAT(named, Contains("docs/reference.md"));
}

TEST(Help, BeginsWithTheEverydayCommandsAndDescribesEachGroup) {
  const Project project;
  const std::string help = project.harness({"--help"}).out;
  EXPECT_THAT(matches_in(help, RE2("(?m)^(\\S.*):$")),
              ElementsAre(testing::_, "Every day", "To look closer", "On GPUs", "Set-up and upkeep"));
  EXPECT_THAT(matches_in(help, RE2("Every day:\\s+(\\w+)")), ElementsAre("check"));
  EXPECT_THAT(matches_in(help, RE2("(?m)^ +([a-z]+) *$")), IsEmpty()) << "these have no description";
  EXPECT_THAT(project.harness({"golden", "--help"}).out,
              AllOf(HasSubstr("Compare what the tree ships"), HasSubstr("Commands:"), HasSubstr("review")));
}

}  // namespace
}  // namespace aicr::test
