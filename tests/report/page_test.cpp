// What the page puts first, and what it folds away.
#include "harness/report/causes.h"
#include "harness/report/html.h"
#include "harness/support/yaml/reader.h"
#include "harness/verdict/codes/codes.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

Finding fault_of(const std::string& code, const std::string& component, const std::string& subject,
                 Strings recipes = {}) {
  return {.code = Code::named(code).value(),
          .message = component + " " + subject,
          .recipes = std::move(recipes),
          .component = component,
          .subject = subject};
}

Strings messages_in(const Findings& findings) {
  Strings messages;
  for (const Finding& finding : findings) messages.push_back(finding.message);
  return messages;
}

TEST(Causes, RankBySeverityThenConsequenceThenReach) {
  Finding warning = fault_of("pod-unbound", "e", "warned");
  warning.severity = Severity::warning;
  const Findings findings{warning,
                          fault_of("value-ignored", "a", "narrow", {"x"}),
                          fault_of("value-ignored", "b", "one", {"x"}),
                          fault_of("daemonset-misses-nodes", "c", "exporter", {"x"}),
                          fault_of("value-ignored", "b", "two", {"y"}),
                          fault_of("render-failed", "d", "chart")};
  EXPECT_THAT(messages_in(report::ranked(findings)),
              ElementsAre("d chart", "c exporter", "b one", "b two", "a narrow", "e warned"));
}

TEST(Causes, TheTableNamesOnlyCodesThatExist) {
  const Value table = yaml::read_builtin("harness/report/data/consequences.yaml");
  ASSERT_GT(table.size(), 1);
  for (const Value& consequence : table.items()) {
    for (const std::string& code : consequence["codes"].item_texts())
      EXPECT_TRUE(codes::table()[code].exists()) << code;
  }
}

TEST(News, ComparesWithThePreviousReportByIdentity) {
  const std::vector<verdict::Verdict> before{
      {.name = "charts", .findings = {fault_of("value-ignored", "a", "stays"), fault_of("value-ignored", "a", "goes")}},
      {.name = "kwok", .findings = {fault_of("wrong-node", "a", "pod")}}};
  const std::vector<verdict::Verdict> now{
      {.name = "charts",
       .findings = {fault_of("value-ignored", "a", "stays"), fault_of("value-ignored", "a", "comes")}},
      {.name = "kwok", .status = verdict::Status::skipped}};
  const report::News news = report::news_of(now, report::checks_to_value(before), {});
  EXPECT_THAT(messages_in(news.fresh), ElementsAre("a comes"));
  EXPECT_THAT(messages_in(news.standing), ElementsAre("a stays"));
  EXPECT_THAT(messages_in(news.mended), ElementsAre("a goes")) << "a check that was skipped has mended nothing";
  EXPECT_THAT(error_of([&] { report::news_of(now, data("{a: 1}"), {}); }), HasSubstr("qualify --json"));
}

TEST(News, ShowsOnceWhatTwoChecksFound) {
  Finding again = fault_of("health-check-errs", "a", "step", {"y"});
  again.message = "in other words";
  const report::News news =
      report::news_of({{.name = "charts", .findings = {fault_of("health-check-errs", "a", "step", {"x"})}},
                       {.name = "kwok", .findings = {again}}},
                      {}, {});
  ASSERT_EQ(news.fresh.size(), 1);
  EXPECT_THAT(news.fresh[0].recipes, ElementsAre("x", "y"));
}

TEST(Page, GivesARecipeItsChainAndItsInstallOrder) {
  const Project project;
  const tree::Catalog catalog = project.load();
  const verdict::Verdict charts{
      .name = "charts",
      .install_orders = data("[{recipes: [eks], waves: {flux: [[a, b], [c]], argocd: [[a, b], [c]]}}]")};
  const verdict::Verdict kwok{
      .name = "kwok",
      .recipes = {{.name = "eks", .views = {.chain = data("[{name: driver, cause: ds, held: false}]")}}}};
  const std::string page =
      report::qualification_to_html(report::qualify_recipes("t", {charts, kwok}, resolve::resolve_matrix(catalog)), {});
  EXPECT_THAT(page, AllOf(HasSubstr("<b>driver</b>: broken<small>ds</small>"),
                          HasSubstr("<h4>argocd, flux</h4><ol><li>a, b</li><li>c</li></ol>")));
}

std::size_t times_in(const std::string& page, std::string_view text) {
  return (page.size() - replace_all(page, text, "").size()) / text.size();
}

TEST(Page, TellsOnceWhatRecipesShare) {
  const Project project;
  const Strings all{"aks", "eks", "gke", "oke"};
  for (const std::string& service : all) project.overlay(service, "criteria: {service: " + service + "}");
  const tree::Catalog catalog = project.load();
  const Value placements = data("{the-workload: [the-node]}");
  verdict::Verdict charts{.name = "charts",
                          .summary = "the basis",
                          .findings = {fault_of("value-ignored", "a", "the-subject", all)},
                          .install_orders = data("[{recipes: [aks, eks, gke, oke], waves: {flux: [[the-release]]}}]")};
  verdict::Verdict kwok{.name = "kwok"};
  for (const std::string& name : all)
    kwok.recipes.push_back({.name = name, .views = {placements, data("[{name: the-link}]"), {"<svg>the-plot</svg>"}}});
  const std::string page = report::qualification_to_html(
      report::qualify_recipes("t", {charts, kwok}, resolve::resolve_matrix(catalog)),
      {.commit = "", .date = "", .news = report::news_of({charts}, {}, {}), .attestations = {}});
  for (const char* shared : {"the-subject", "the-release", "the-workload", "the-link", "the-plot"})
    EXPECT_EQ(times_in(page, shared), 1) << shared;
  // Of the five recipes, eks-training has another graph, and was not simulated.
  EXPECT_EQ(times_in(page, "<section id=\"recipe-"), 5);
  EXPECT_EQ(times_in(page, "<svg class=\"graph\""), 2);
  EXPECT_EQ(times_in(page, "the basis"), 3) << "in the overview, and in two tables of a recipe's checks";
}

TEST(Page, ShowsTheHarnessesCommandsAsCode) {
  EXPECT_EQ(report::prose_to_html("`<a>`: run `aicr-harness lint <b>`, or `aicr-harness x"),
            "`&lt;a&gt;`: run <code>aicr-harness lint &lt;b&gt;</code>, or `aicr-harness x");
}

TEST(Page, OpensWithTheCommitAndTheNewsAndShowsUpstreamsEvidence) {
  const Project project;
  project.write("recipes/evidence/eks/a/b.yaml",
                "recipe: eks\nattestations: [{attestedAt: 2026-06-30T22:17:15Z, signer: {identity: <ci>}}]\n");
  project.write("recipes/evidence/broken.yaml", "[");
  project.overlay("aks", "criteria: {service: aks}\ncomponentRefs: [{name: gpu, version: v1.0.0}]");
  project.harness({"golden", "update"});
  project.commit("Add AKS");
  project.harness({"qualify", "--json", "last.json"});
  project.overlay("aks", "criteria: {service: aks}");
  project.harness({"qualify", "--previous", "last.json", "--json", "last.json", "--html", "page.html"});
  EXPECT_THAT(
      project.read("page.html"),
      AllOf(testing::ContainsRegex("Commit <code>[0-9a-f]+ Add AKS .* not committed</code>. Checked on 20"),
            testing::ContainsRegex("new since the previous report<span[^>]*>; [1-9] mended"), HasSubstr("not verified"),
            HasSubstr("2026-06-30</td><td>&lt;ci&gt;"), HasSubstr("broken.yaml cannot be read")));
  EXPECT_EQ(project.harness({"qualify", "--previous", "last.json"}).status, 2);
}

}  // namespace
}  // namespace aicr::test
