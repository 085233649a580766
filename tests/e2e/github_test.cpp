// The reports that GitHub reads. The rules are those of its page "SARIF support for code scanning".
#include <set>

#include "harness/report/annotations.h"
#include "harness/support/yaml/json.h"
#include "harness/verdict/codes/codes.h"
#include "tests/helpers/charts.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

const Value& place_in_sarif(const Value& result) { return result["locations"].items().at(0)["physicalLocation"]; }

// What GitHub would refuse or fail to show. An empty text counts as none.
class SarifRules {
 public:
  SarifRules(const Value& log, fs::path repository) : repository_(std::move(repository)) {
    require(log["version"].text() == "2.1.0" && !log["$schema"].text().empty(), "version and $schema");
    require(log["runs"].size() >= 1 && log["runs"].size() <= 20, "1 to 20 runs");
    for (const Value& run : log["runs"].items()) {
      const Value& driver = run["tool"]["driver"];
      require(!driver["name"].text().empty(), "the tool's name");
      for (const Value& list : {driver["rules"], run["results"]})
        require(list.is_list() && list.size() <= 25'000, "at most 25,000 rules and results");
      for (const Value& rule : driver["rules"].items()) check_rule(rule);
      for (const Value& result : run["results"].items()) check_result(result);
    }
  }

  const Strings& broken() const { return broken_; }

 private:
  void require(bool holds, const std::string& rule) {
    if (!holds) add_once(broken_, rule);
  }

  void check_rule(const Value& rule) {
    const std::string& id = rule["id"].text();
    require(!id.empty() && ids_.insert(id).second, "a unique id");
    require(!rule["help"]["text"].text().empty(), "help for " + id);
    for (const char* field : {"shortDescription", "fullDescription"}) {
      const std::size_t length = count_code_points(rule[field]["text"].text());
      require(length >= 1 && length <= 1024, "descriptions of 1 to 1024 characters for " + id);
    }
  }

  void check_result(const Value& result) {
    const std::string& id = result["ruleId"].text();
    require(ids_.contains(id), "a rule for " + id);
    require(has({"note", "warning", "error"}, result["level"].text()), "a level for " + id);
    require(!result["message"]["text"].text().empty(), "a message for " + id);
    require(result["locations"].size() >= 1 && result["locations"].size() <= 10, "1 to 10 locations for " + id);
    if (result["locations"].size() == 0) return;

    const Value& place = place_in_sarif(result);
    const std::string& uri = place["artifactLocation"]["uri"].text();
    require(stays_inside(uri) && is_file(repository_ / uri) && !fs::is_symlink(repository_ / uri),
            "a file of the repository, and not " + uri);
    for (const char* field : {"startLine", "startColumn", "endLine", "endColumn"})
      require(place["region"][field].is_number() && place["region"][field].as_integer() >= 1, "a region for " + id);
    const std::string& hash = result["partialFingerprints"]["primaryLocationLineHash"].text();
    require(!hash.empty() && alerts_.insert(id + uri + hash).second, "a fingerprint of its own for " + id);
  }

  fs::path repository_;
  std::set<std::string> ids_;
  std::set<std::string> alerts_;
  Strings broken_;
};

class ForGitHub : public testing::Test, protected ChartProject {
 protected:
  // The codes of its results, once the log has met the rules.
  Strings sarif_codes(const process::Result& result) const {
    const Value log = yaml::read_json(result.out);
    EXPECT_THAT(SarifRules(log, root()).broken(), IsEmpty());
    Strings codes;
    for (const Value& each : log["runs"].items().at(0)["results"].items()) codes.push_back(each["ruleId"].text());
    return codes;
  }
};

TEST_F(ForGitHub, SarifMeetsTheRulesWhereAFindingIsInNoFile) {
  commit("Start");
  EXPECT_THAT(sarif_codes(with_charts("qualify --require kwok --format sarif")), Contains("no-evidence"));
  EXPECT_THAT(sarif_codes(harness({"catalog", "--check", "--format", "sarif"})), ElementsAre("catalog-stale"));
  EXPECT_THAT(sarif_codes(harness({"pins", "audit", "--kind", "x", "--format", "sarif"})), ElementsAre("bad-flag"));
  write("recipes/registry.yaml", "components: [\n");
  EXPECT_THAT(sarif_codes(with_charts("check HEAD --format sarif")), Not(IsEmpty()));
}

TEST_F(ForGitHub, SarifNamesAFileFromTheRepositorysRootAndFollowsItsLineAsItMoves) {
  overlay("aks", "criteria: {service: aks}\nbsae: base");
  commit("Start");
  const auto first_result = [&](const Strings& flags, const fs::path& folder) {
    Strings arguments{"lint", "--format", "sarif"};
    append(arguments, flags);
    const process::Result result = process::run({harness_binary(), arguments, {}, folder});
    EXPECT_THAT(sarif_codes(result), Contains("unknown-field"));
    return yaml::read_json(result.out)["runs"].items().at(0)["results"].items().at(0);
  };
  const Value before = first_result({}, path("recipes"));
  replace("recipes/overlays/aks.yaml", "spec:", "# A new line.\nspec:");
  const Value after = first_result({"--recipes", root()}, path("charts"));
  EXPECT_NE(place_in_sarif(before)["region"], place_in_sarif(after)["region"]);
  EXPECT_EQ(before["partialFingerprints"], after["partialFingerprints"]);
}

TEST_F(ForGitHub, SarifStaysWithinTheLimitsWithEveryCodeAndKeepsTheErrors) {
  commit("Start");
  Findings findings(25'000, {.code = "unused-file", .severity = Severity::note, .message = "again"});
  for (const std::string& code : codes::table().keys())
    findings.push_back({.code = *Code::named(code), .message = code});
  const Value log = report::findings_to_sarif(findings, {}, path("recipes"));
  EXPECT_THAT(SarifRules(log, root()).broken(), IsEmpty());
  EXPECT_EQ(log["runs"].items().at(0)["tool"]["driver"]["rules"].size(), codes::table().size());
}

TEST_F(ForGitHub, NotesShareOneNoticeAndAnUnchangedTreeGetsNoAnnotation) {
  for (const char* name : {"a", "b", "c"}) write(fmt::format("recipes/components/gpu/{}.yaml", name), "a: 1\n");
  commit("Start");
  EXPECT_THAT(split_lines(harness({"lint", "--format", "github"}).out),
              ElementsAre(AllOf(StartsWith("::notice title=Notes::"), HasSubstr("a.yaml"), HasSubstr("c.yaml"))));
  EXPECT_THAT(with_charts("check HEAD --format github").out, Not(HasSubstr("::")));
}

}  // namespace
}  // namespace aicr::test
