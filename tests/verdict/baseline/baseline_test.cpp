#include "harness/verdict/baseline/baseline.h"

#include "harness/verdict/conclude/conclude.h"
#include "tests/helpers/matchers.h"

namespace aicr::test {
namespace {

using verdict::Status;

Finding hook(const std::string& subject, Severity severity = Severity::error) {
  return {.code = "lasting-hook", .severity = severity, .component = "gpu", .subject = subject};
}

Strings subjects_in(const baseline::Baseline& entries) {
  Strings subjects;
  for (const baseline::Entry& entry : entries) subjects.push_back(entry.check + " " + entry.identity.subject);
  return subjects;
}

Status status_under(const baseline::Baseline& entries, const Finding& finding) {
  return verdict::conclude({.check = "lint", .examined = 1, .findings = {finding}}, {.baseline = entries}).status;
}

TEST(BaselineEntries, HoldOnlyWhatCanBeExcused) {
  const Findings found{hook("a"), hook("b", Severity::note), {.code = "yaml-syntax"}, {.code = "golden-changed"}};
  EXPECT_THAT(subjects_in(recorded("lint", found)), ElementsAre("lint a"));
}

TEST(BaselineEntries, GoOnlyAfterAWholeRunOfTheirOwnCheck) {
  baseline::Baseline entries = recorded("lint", {hook("a")});
  baseline::record(entries, "charts", recorded("charts", {hook("b")}), true);
  baseline::record(entries, "lint", recorded("lint", {hook("c")}), false);
  EXPECT_THAT(subjects_in(entries), ElementsAre("lint a", "charts b", "lint c"));
  baseline::record(entries, "lint", {}, true);
  EXPECT_THAT(subjects_in(entries), ElementsAre("charts b"));
}

TEST(BaselineEntries, OfTwoChecksForOneFaultBecomeTheMoreSevere) {
  baseline::Baseline entries = recorded("lint", {hook("a", Severity::warning)});
  EXPECT_EQ(status_under(entries, hook("a")), Status::failed);
  append(entries, recorded("charts", {hook("a")}));
  baseline::remove_repeats(entries);
  EXPECT_THAT(subjects_in(entries), ElementsAre("charts a"));
  EXPECT_EQ(status_under(entries, hook("a")), Status::passed);
}

TEST(BaselineEntries, OfAFormerCodeExcuseOnlyTheFindingThatHadIt) {
  const baseline::Baseline entries{{"lint", {"lasting-object-is-hook", "gpu", "a.yaml hook", ""}}};
  Finding renamed = hook("a");
  renamed.former_names = {{"lasting-object-is-hook", "a.yaml hook"}};
  EXPECT_EQ(status_under(entries, renamed), Status::passed);
  renamed.former_names.front().subject = "b.yaml hook";
  EXPECT_EQ(status_under(entries, renamed), Status::failed);
}

TEST(BaselineEntries, WithALongReachTakeALineForEachTerm) {
  const Value term =
      data("{service: {not: [aks, bcm, eks, gke, kind, lke, ocp, oke]}, os: [amazonlinux, rhel, talos]}");
  const baseline::Entry entry{
      .check = "lint", .identity = {"lasting-hook", "gpu", "a", ""}, .when = Value::list({term, term, term})};
  const std::string text = baseline::to_text({entry});
  EXPECT_THAT(text, HasSubstr("      when:\n        - {os: [amazonlinux, rhel, talos], service: {not: [aks, "));
  EXPECT_EQ(data(text)["findings"]["lint"].items().front()["when"], entry.when);
}

}  // namespace
}  // namespace aicr::test
