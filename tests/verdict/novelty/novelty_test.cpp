// What is new, between two small trees, for findings that are given.
#include "harness/install/workspace.h"
#include "harness/verdict/conclude/added_excuses.h"
#include "harness/verdict/reach/conditions.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

using verdict::Status;

Finding fault_in(Strings recipes, std::string cause = "", std::string subject = "Deployment a/app",
                 std::string component = "gpu") {
  return {.code = "pod-refused",
          .message = subject + " gets no pod",
          .recipes = std::move(recipes),
          .component = std::move(component),
          .subject = std::move(subject),
          .cause = std::move(cause)};
}

verdict::Result charts_result(Findings findings, Strings names = {}) {
  return {.check = "charts", .examined = 1, .findings = std::move(findings), .names = std::move(names)};
}

// Both trees begin with aks, eks and eks-training.
class WhatIsNew : public testing::Test {
 protected:
  void SetUp() override {
    for (const Project* project : {&was_, &now_}) project->overlay("aks", "criteria: {service: aks}");
  }

  verdict::Terms terms(std::string_view policy_spec = "{}") {
    after_.emplace(now_.tree());
    const std::string policy = fmt::format("{{apiVersion: aicr-harness/v1, kind: Policy, spec: {}}}", policy_spec);
    return {.policy = policy::read_policy(make_source("policy.yaml", policy)),
            .space = [this]() -> const reach::QuerySpace& { return after_->queries(); }};
  }

  verdict::Verdict judge(const verdict::Result& earlier, const verdict::Result& result,
                         std::string_view policy_spec = "{}") {
    verdict::Terms all = terms(policy_spec);
    before_.emplace(was_.tree());
    all.earlier = {{verdict::Earlier::Role::revision, "main", &before_->queries(), {}, earlier}};
    all.reached = reached_.empty() ? after_->queries().all() : after_->queries().of(reached_);
    return verdict::conclude(result, all);
  }

  // The recipes of each new finding.
  Strings news(const Findings& earlier, const Findings& findings) {
    Strings reach;
    for (const Finding& finding : judge(charts_result(earlier), charts_result(findings)).findings)
      reach.push_back(join(finding.recipes, " "));
    return reach;
  }

  Project was_;
  Project now_;
  Strings reached_;
  std::optional<install::Workspace> before_;
  std::optional<install::Workspace> after_;
};

TEST_F(WhatIsNew, AFaultIsOldOnlyForTheQueriesThatHadIt) {
  EXPECT_THAT(news({fault_in({"aks"})}, {fault_in({"aks"})}), IsEmpty());
  EXPECT_THAT(news({fault_in({"aks"})}, {fault_in({"aks", "eks"})}), ElementsAre("eks"));
}

TEST_F(WhatIsNew, AnotherCauseOrAHigherSeverityIsNewButARaisedFloorIsNot) {
  EXPECT_THAT(news({fault_in({"aks"}, "urgent")}, {fault_in({"aks"}, "nvidai")}), ElementsAre("aks"));
  EXPECT_THAT(news({fault_in({"aks"}, ">= 1.30")}, {fault_in({"aks"}, ">= 1.28")}), ElementsAre("aks"));
  EXPECT_THAT(news({fault_in({"aks"}, ">= 1.30")}, {fault_in({"aks"}, ">= 1.31")}), IsEmpty());
  Finding mild = fault_in({"aks"});
  mild.severity = Severity::warning;
  EXPECT_THAT(news({mild}, {fault_in({"aks"})}), ElementsAre("aks"));
}

TEST_F(WhatIsNew, ANewOverlayInheritsFromWhatItsQueryGotAndAnswersForTheRest) {
  now_.overlay("aks-training", "base: aks\ncriteria: {service: aks, intent: training}");
  EXPECT_THAT(news({fault_in({"aks"})}, {fault_in({"aks", "aks-training"})}), IsEmpty());
  EXPECT_THAT(news({fault_in({"eks"})}, {fault_in({"eks", "aks-training"})}), ElementsAre("aks-training"));
}

TEST_F(WhatIsNew, DeletingAnOverlayThatMendedAFaultBringsItBack) {
  fs::remove(now_.path("recipes/overlays/eks-training.yaml"));
  const verdict::Verdict verdict = judge(charts_result({fault_in({"eks"})}), charts_result({fault_in({"eks"})}));
  EXPECT_THAT(brief(verdict.findings),
              ElementsAre(HasSubstr("new for queries such as --service eks --intent training")));
}

TEST_F(WhatIsNew, WhereTheBaseLackedTheComponentOrTheValueItsNearestRecipesTell) {
  now_.overlay("aks",
               "criteria: {service: aks}\ncomponentRefs: [{name: tuning, type: Helm, manifestFiles: "
               "[components/tuning/manifests/tuning.yaml]}]");
  const auto of_tuning = [](Strings recipes) { return fault_in(std::move(recipes), "", "Job a/tune", "tuning"); };
  EXPECT_THAT(news({of_tuning({"eks-training"})}, {of_tuning({"eks-training", "aks"})}), IsEmpty());
  EXPECT_THAT(news({}, {of_tuning({"aks"})}), ElementsAre("aks"));
  now_.overlay("x900-aks", "base: aks\ncriteria: {service: aks, accelerator: x900}");
  EXPECT_THAT(news({fault_in({"aks"})}, {fault_in({"x900-aks"})}), IsEmpty());
  EXPECT_THAT(news({fault_in({"eks"})}, {fault_in({"x900-aks"})}), ElementsAre("x900-aks"));
}

TEST_F(WhatIsNew, OneThatVanishesAndOneThatAppearsAreOneOnlyIfTheirSubjectWasRenamed) {
  const Finding of_app = fault_in({"aks"});
  const Finding of_server = fault_in({"aks"}, "", "Deployment a/server");
  EXPECT_EQ(judge(charts_result({of_app}, {"app"}), charts_result({of_server}, {"server"})).status, Status::passed);
  EXPECT_EQ(judge(charts_result({of_app}, {"app", "server"}), charts_result({of_server}, {"app", "server"})).status,
            Status::failed);
  const Finding in_a = fault_in({"aks"}, "", "overlays/a.yaml spec.x");
  const Finding in_b = fault_in({"aks"}, "", "overlays/b.yaml spec.x");
  EXPECT_THAT(news({in_a}, {in_b}), IsEmpty());
  EXPECT_THAT(news({in_a}, {in_a, in_b}), ElementsAre("aks"));
  const std::string full(no_room);
  EXPECT_THAT(news({fault_in({"aks"}, full)}, {fault_in({"aks"}, full, "Job b/other", "certs")}), IsEmpty());
}

TEST_F(WhatIsNew, WhatTheBaseCouldNotExamineIsNeitherOldNorNew) {
  const Finding gap{
      .code = "chart-unavailable", .message = "gpu 0.9.0 is gone", .recipes = {"aks"}, .component = "gpu"};
  const verdict::Verdict verdict = judge(charts_result({gap}), charts_result({fault_in({"aks"})}));
  EXPECT_EQ(verdict.status, Status::could_not_run);
  EXPECT_THAT(brief(verdict.findings), ElementsAre(AllOf(StartsWith("not-compared"), HasSubstr("gpu 0.9.0 is gone"))));
  EXPECT_EQ(judge(charts_result({gap}), charts_result({fault_in({"eks"})})).status, Status::failed);
  EXPECT_EQ(judge(charts_result({gap}), charts_result({fault_in({"aks"}, "", "Job b/other", "certs")})).status,
            Status::failed);
}

TEST_F(WhatIsNew, AnOldGapBlocksOnlyWhereTheChangeReachesAndANewOneFails) {
  const Finding gap{.code = "render-failed", .message = "gpu does not render", .recipes = {"aks"}, .component = "gpu"};
  EXPECT_EQ(judge(charts_result({gap}), charts_result({gap})).status, Status::could_not_run);
  EXPECT_EQ(judge(charts_result({}), charts_result({gap})).status, Status::failed);
  reached_ = {"eks"};
  const verdict::Verdict elsewhere = judge(charts_result({gap}), charts_result({gap}));
  EXPECT_EQ(elsewhere.status, Status::passed);
  EXPECT_THAT(elsewhere.old_gaps, ElementsAre(HasSubstr("gpu does not render")));
}

TEST_F(WhatIsNew, ARecipeThatComesToBeRefusedHasMendedNothing) {
  const Finding refusal{.code = "engine-refused", .message = "not tuned", .recipes = {"aks"}, .subject = "bundle"};
  const verdict::Verdict verdict = judge(charts_result({fault_in({"aks", "eks"})}), charts_result({refusal}));
  EXPECT_EQ(verdict.status, Status::failed);
  EXPECT_THAT(verdict.mended.at(0).recipes, ElementsAre("eks"));
}

TEST_F(WhatIsNew, TellsWhatIsMendedAndWhatAWaiverComesToCover) {
  EXPECT_THAT(judge(charts_result({fault_in({"aks", "eks"})}), charts_result({fault_in({"aks"})})).mended.at(0).recipes,
              ElementsAre("eks"));
  const auto waiving = [](std::string_view scope) {
    return fmt::format("{{waivers: [{{code: pod-refused, {}, reason: r, removeWhen: w}}]}}", scope);
  };
  const verdict::Result spread = charts_result({fault_in({"aks", "eks"})});
  const verdict::Verdict limited = judge(charts_result({}), spread, waiving("recipes: ['ak*']"));
  EXPECT_THAT(limited.findings.at(0).recipes, ElementsAre("eks"));
  const verdict::Verdict wide = judge(charts_result({fault_in({"aks"})}), spread, waiving("component: gpu"));
  EXPECT_EQ(wide.status, Status::passed);
  EXPECT_THAT(verdict::widened_excuses(terms(waiving("component: gpu")), {wide}),
              ElementsAre(HasSubstr("in 1 more recipe: eks")));
}

TEST_F(WhatIsNew, ABaselineEntryKeepsItsQueriesThroughNewAndRenamedOverlays) {
  const baseline::Baseline entries = verdict::entries_to_record(charts_result({fault_in({"aks"}, "urgent")}), terms());
  ASSERT_EQ(entries.size(), 1);
  EXPECT_EQ(entries[0].when, data("[{service: [aks]}]"));
  fs::remove(now_.path("recipes/overlays/aks.yaml"));
  now_.overlay("azure", "criteria: {service: aks}");
  now_.overlay("x900-azure", "base: azure\ncriteria: {service: aks, accelerator: x900}");
  const auto status_of = [&](const Finding& finding) {
    verdict::Terms all = terms();
    all.baseline = entries;
    return verdict::conclude(charts_result({finding}), all).status;
  };
  EXPECT_EQ(status_of(fault_in({"azure", "x900-azure"}, "urgent")), Status::passed);
  EXPECT_EQ(status_of(fault_in({"azure", "eks"}, "urgent")), Status::failed);
  EXPECT_EQ(status_of(fault_in({"azure"}, "nvidai")), Status::failed);
}

TEST_F(WhatIsNew, AConditionPicksExactlyItsQueries) {
  now_.overlay("h100-any", "criteria: {accelerator: h100}");
  const reach::QuerySpace& space = terms().space();
  const reach::Conditions conditions(space);
  const std::size_t routes = space.matrix().routes.size();
  ASSERT_LE(routes, 10);
  for (std::size_t choice = 1; choice < std::size_t{1} << routes; choice += 7) {
    reach::Queries wanted = space.none();
    reach::Queries unwanted = space.none();
    for (std::size_t route = 0; route < routes; ++route)
      ((choice >> route & 1U) != 0 ? wanted : unwanted) |= space.of_route(route);
    const Value condition = conditions.describe(wanted, unwanted);
    reach::require_condition(condition, "bad-baseline");
    EXPECT_EQ(conditions.evaluate(condition) & (wanted | unwanted), wanted) << choice;
  }
  for (const char* wrong : {"sometimes", "[aks]", "[{servce: [aks]}]", "[{service: aks}]", "[{os: {but: [cos]}}]"})
    EXPECT_THAT(error_of([&] { reach::require_condition(data(wrong), "bad-baseline"); }), StartsWith("bad-baseline"))
        << wrong;
}

}  // namespace
}  // namespace aicr::test
