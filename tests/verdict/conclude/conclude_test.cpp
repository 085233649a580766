#include "harness/verdict/conclude/conclude.h"

#include "harness/report/formats.h"
#include "harness/verdict/codes/codes.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

using verdict::conclude;
using verdict::Status;

Location line_of(std::string file, std::uint32_t line) {
  Location where = place_named(std::move(file));
  where.line = line;
  return where;
}

Finding found(const std::string& code, const std::string& subject = "a.b", const std::string& component = "gpu") {
  return {.code = Code::named(code).value(),
          .where = line_of("recipes/overlays/a.yaml", 3),
          .message = component + " has " + subject,
          .component = component,
          .subject = subject,
          .advice = "mend it"};
}

verdict::Terms with_policy(std::string_view spec) {
  const std::string text = fmt::format("{{apiVersion: aicr-harness/v1, kind: Policy, spec: {}}}", spec);
  return {.paths = {"recipes"}, .policy = policy::read_policy(make_source("policy.yaml", text))};
}

verdict::Terms terms_waiving(std::string_view code, std::string_view scope = "component: gpu") {
  return with_policy(fmt::format("{{waivers: [{{code: {}, {}, reason: r, removeWhen: w}}]}}", code, scope));
}

verdict::Terms knowing(const Findings& findings) {
  verdict::Terms terms{.paths = {"recipes"}};
  for (const Finding& each : findings)
    terms.baseline.push_back(
        {"lint", baseline::identity_of(each, terms.paths), each.severity, line_of("baseline.yaml", 7)});
  return terms;
}

verdict::Result examined(Findings findings) {
  return {.check = "lint", .examined = 1, .findings = std::move(findings), .codes_run = {"floor-lowered"}};
}

TEST(Conclude, NoExcuseForAnyCodeGivesAPassWithNothingExamined) {
  ASSERT_GT(codes::table().size(), 80);
  for (const std::string& code : codes::table().keys()) {
    const Finding finding = found(code);
    if (codes::is_refusal(finding)) continue;  // It leaves its recipe not qualified, as the tests of `check` show.
    const codes::Kind kind = codes::kind_of(code);
    for (const verdict::Terms& terms :
         {terms_waiving(code), with_policy(fmt::format("{{severities: {{{}: note}}}}", code)), knowing({finding})}) {
      EXPECT_NE(conclude({.check = "lint", .findings = {finding}}, terms).status, Status::passed) << code;
      EXPECT_NE(conclude({.check = "lint", .examined = 1, .findings = as_gaps({finding})}, terms).status,
                Status::passed)
          << code;
      const verdict::Verdict by_recipe = conclude(
          {.check = "lint", .examined = 1, .recipes = {{"eks", 1}, {.name = "aks", .findings = {finding}}}}, terms);
      EXPECT_NE(by_recipe.status, Status::passed) << code;
      EXPECT_EQ(by_recipe.recipes.at(0).status, Status::passed) << code;
      EXPECT_NE(by_recipe.recipes.at(1).status, Status::passed) << code;
      // Where something was examined, only a fault is excused; a stated limit needs no excuse.
      EXPECT_EQ(conclude(examined({finding}), terms).status == Status::passed,
                kind == codes::Kind::fault || kind == codes::Kind::limit)
          << code;
    }
  }
}

TEST(Conclude, TellsAFailureFromWhatCouldNotRunOrWasSkipped) {
  verdict::Result result{.check = "charts", .examined = 1, .findings = as_gaps({found("not-examined")})};
  EXPECT_EQ(conclude(result).status, Status::could_not_run);
  result.is_optional = true;
  EXPECT_EQ(conclude(result).status, Status::skipped);
  EXPECT_EQ(conclude(result, {.required = true}).status, Status::could_not_run);
  result.findings = as_gaps({found("missing-parent")});
  EXPECT_EQ(conclude(result).status, Status::failed);
  result.needs_sound_tree = true;
  EXPECT_EQ(conclude(result).status, Status::bad_input);
  EXPECT_NE(verdict::overall_status({conclude({.check = "gpu", .is_optional = true})}), Status::passed);
}

TEST(Conclude, FailsOnAWarningOnlyIfStrict) {
  Finding warning = found("floor-lowered");
  warning.severity = Severity::warning;
  EXPECT_EQ(conclude(examined({warning})).status, Status::passed);
  EXPECT_EQ(conclude(examined({warning}), {.strict = true}).status, Status::failed);
  EXPECT_EQ(conclude(examined({warning}), with_policy("{severities: {floor-lowered: error}}")).status, Status::failed);
}

TEST(Conclude, AWaiverGoesByTheFieldsAndNotByTheWords) {
  Finding other = found("floor-lowered", "a.b", "kai");
  other.message = "kai waits for gpu";
  const verdict::Verdict verdict = conclude(examined({found("floor-lowered"), other}), terms_waiving("floor-lowered"));
  ASSERT_EQ(verdict.findings.size(), 1);
  EXPECT_EQ(verdict.findings[0].component, "kai");
  EXPECT_EQ(conclude(examined({other}), terms_waiving("floor-lowered", "subject: a.*")).status, Status::passed);
}

TEST(Conclude, JudgesWaiversAndEntriesOnlyAfterAWholeRun) {
  EXPECT_EQ(conclude(examined({}), terms_waiving("floor-lowered")).findings.at(0).code.str(), "stale-waiver");
  const verdict::Verdict mended = conclude(examined({}), knowing({found("floor-lowered")}));
  EXPECT_EQ(mended.status, Status::passed);
  EXPECT_THAT(brief(mended.findings), ElementsAre(StartsWith("baseline-mended baseline.yaml:7")));
  verdict::Result partial = examined({});
  partial.findings = as_gaps({found("not-examined")});
  EXPECT_EQ(conclude(partial, terms_waiving("floor-lowered")).findings.size(), 1);
  EXPECT_EQ(conclude(partial, knowing({found("floor-lowered")})).findings.size(), 1);
}

TEST(Conclude, MakesOneFindingOfOneCause) {
  Finding elsewhere = found("floor-lowered");
  elsewhere.where = line_of("recipes/overlays/b.yaml", 9);
  const verdict::Verdict verdict = conclude(
      {.check = "kwok", .examined = 2, .recipes = {{"aks", 1, {found("floor-lowered")}}, {"eks", 1, {elsewhere}}}});
  ASSERT_EQ(verdict.findings.size(), 1);
  EXPECT_THAT(verdict.findings[0].recipes, ElementsAre("aks", "eks"));
  EXPECT_EQ(verdict.findings[0].other_places.at(0).str(), "recipes/overlays/b.yaml:9");
  EXPECT_EQ(verdict.recipes.at(1).status, Status::failed);
}

TEST(Conclude, TheBaselineExcusesOnlyWhatItHolds) {
  Finding moved = found("floor-lowered");
  moved.where.line = 40;
  moved.message = "in other words";
  const verdict::Verdict verdict =
      conclude(examined({moved, found("floor-lowered", "a.c")}), knowing({found("floor-lowered")}));
  EXPECT_EQ(verdict.known.size(), 1);
  ASSERT_EQ(verdict.findings.size(), 1);
  EXPECT_EQ(verdict.findings[0].subject, "a.c");

  Finding milder = found("floor-lowered");
  milder.severity = Severity::warning;
  EXPECT_EQ(conclude(examined({found("floor-lowered")}), knowing({milder})).status, Status::failed);
  Finding second = found("floor-lowered", "");
  second.where.line = 9;
  EXPECT_EQ(conclude(examined({found("floor-lowered", ""), second}), knowing({second})).findings.size(), 1);
}

TEST(Baseline, ReadsBackWhatItWroteWhateverTheSubject) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "baseline.yaml";
  baseline::Baseline entries;
  for (const char* subject : {"1.30", "list[a].b", "a,b", "a: b, {c}", "line\nend", "true", "# no"})
    append(entries, recorded("lint", {found("floor-lowered", subject)}));
  const std::string text = baseline::to_text(entries);
  write_file(file, "\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n"));
  EXPECT_EQ(baseline::to_text(baseline::load_baseline(file)), text);
  write_file(file, baseline::to_text({}));
  EXPECT_TRUE(baseline::load_baseline(file).empty());
  write_file(file, text + "<<<<<<< HEAD\n");
  EXPECT_THAT(error_of([&] { baseline::load_baseline(file); }),
              AllOf(StartsWith("bad-baseline"), HasSubstr("merge conflict")));
  write_file(file, replace_all(text, "/v1", "/v9"));
  EXPECT_THAT(error_of([&] { baseline::load_baseline(file); }), StartsWith("format-version"));
}

TEST(Baseline, KeepsTheOrderOfFieldsThatStoredFilesHave) {
  const baseline::Baseline entries{{"lint", {"floor-lowered", "gpu", "floor", ""}, Severity::warning}};
  EXPECT_THAT(baseline::to_text(entries),
              HasSubstr("    - {code: floor-lowered, component: gpu, subject: floor, severity: warning}\n"));
}

TEST(Baseline, WrapsAnEntryThatALinterWouldFindTooLong) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "baseline.yaml";
  for (const std::size_t words : {12U, 14U, 60U}) {
    const std::string subject = join(Strings(words, "spec[\"a.b\"]"), " ");
    const std::string text = baseline::to_text(recorded("lint", {found("floor-lowered", subject)}));
    for (const std::string& line : split_lines(text)) EXPECT_LE(line.size(), 200) << line;
    write_file(file, text);
    EXPECT_EQ(baseline::load_baseline(file).at(0).identity.subject, subject);
  }
}

TEST(Baseline, KeepsOldEntriesOfACheckThatWasNotWhole) {
  const auto entries = [](const std::string& subject) {
    return recorded("lint", {found("floor-lowered", subject), found("not-examined")});
  };
  baseline::Baseline kept = entries("old");
  baseline::record(kept, "lint", entries("new"), false);
  EXPECT_EQ(kept.size(), 2);
  baseline::record(kept, "charts", {}, true);
  baseline::record(kept, "lint", entries("new"), true);
  ASSERT_EQ(kept.size(), 1);
  EXPECT_EQ(kept[0].identity.subject, "new");
}

TEST(Formats, EachShowsAFindingWholeAndNoneShowsAnExcusedOne) {
  const verdict::Verdict verdict =
      conclude(examined({found("floor-lowered", "fresh"), found("floor-lowered", "stale")}),
               knowing({found("floor-lowered", "stale")}));
  for (const report::Format& format : report::formats()) {
    const std::string text = format.write({"lint", {verdict}});
    EXPECT_THAT(text, HasSubstr("gpu has fresh; mend it")) << format.name;
    EXPECT_EQ(contains(text, "gpu has stale"), format.name == "json") << format.name;
  }
}

}  // namespace
}  // namespace aicr::test
