#include "harness/recipe/scenario/clauses.h"

#include "harness/change/diff/capture.h"
#include "harness/recipe/resolve/resolve.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

class Clauses : public testing::Test, protected Project {
 protected:
  static scenario::Scenario scenario_with(std::string_view fields) {
    const std::string text = fmt::format(
        "apiVersion: aicr-harness/v1\nkind: GoldenScenario\nmetadata: {{name: a}}\nspec: {{deployers: [helm, argocd], "
        "{}}}",
        fields);
    return scenario::read_scenario(make_source("a.yaml", text), "GoldenScenario");
  }
  Value flags_for(std::string_view query, std::string_view fields) const {
    const tree::Catalog catalog = load();
    const resolve::Recipe recipe = resolve::resolve_query(catalog, tree::Criteria::from_value(data(query)));
    return scenario::treatment_of(catalog, scenario_with(fields), recipe)["flags"];
  }
  diff::Capture capture(std::string_view fields) const {
    const tree::Catalog catalog = load();
    return diff::capture_tree(catalog, resolve::resolve_matrix(catalog), {scenario_with(fields)});
  }
  void add_to_tuning(std::string_view field) const {
    replace("recipes/registry.yaml", "  - name: tuning\n", fmt::format("  - name: tuning\n    {}\n", field));
  }
};

constexpr std::string_view training = "{service: eks, intent: training}";

TEST_F(Clauses, ApplyOnlyToTheRecipesThatFit) {
  add_to_tuning("validations: [{function: CheckWorkloadSelectorMissing, conditions: {service: [eks]}}]");
  for (const char* when : {"{intent: training}", "{overlay: '*-training'}", "{service: eks, component: tun*}",
                           "{validation: CheckWorkloadSelectorMissing}", "{registryField: validations}"}) {
    const std::string fields = fmt::format("flags: {{nodes: 2}}, recipes: [{{when: {}, flags: {{nodes: 8}}}}]", when);
    EXPECT_EQ(flags_for(training, fields), data("{nodes: ['8']}")) << when;
    EXPECT_EQ(flags_for("{service: eks}", fields), data("{nodes: ['2']}")) << when;
  }
}

TEST_F(Clauses, AddSettingsAndRemoveFlags) {
  EXPECT_EQ(flags_for(training,
                      "flags: {nodes: 2, set: 'gpu:a=1'}, "
                      "recipes: [{when: {component: tuning}, flags: {nodes: null, set: '{component}:b=2'}}]"),
            data("{set: ['gpu:a=1', 'tuning:b=2']}"));
}

TEST_F(Clauses, FillOnlyTheRequiredFlagsThatNothingGives) {
  add_to_tuning("requiredValues: [profile, site, token, zone]\n    installTimeSecretPaths: [token]");
  add_to_tuning("nodeScheduling: {system: {nodeSelectorPaths: [on], requireNodeSelector: true}}");
  EXPECT_EQ(flags_for(training, "fillRequired: true, flags: {set: 'tuning:zone=b'}"),
            data("{system-node-selector: [aicr.run/node-type=system], dynamic: ['tuning:token'], "
                 "set: ['tuning:zone=b', 'tuning:site=example']}"));
  EXPECT_EQ(flags_for(training, "fillRequired: true, flags: {system-node-selector: a=b}")["system-node-selector"],
            data("[a=b]"));
  EXPECT_EQ(flags_for("{service: eks}", "fillRequired: true"), data("{}"));
  EXPECT_EQ(flags_for(training, "flags: {}"), data("{}"));
}

TEST_F(Clauses, FillAFlagOnlyForAValidationThatWouldRefuse) {
  add_to_tuning("validations: [{function: CheckAcceleratedSelectorMissing, severity: info}]");
  EXPECT_EQ(flags_for(training, "fillRequired: true"), data("{}"));
  replace("recipes/registry.yaml", "severity: info", "severity: error");
  EXPECT_THAT(flags_for(training, "fillRequired: true").keys(), ElementsAre("accelerated-node-selector"));
}

TEST_F(Clauses, RecordARefusalOnlyWhileItIsExpectedAndHappens) {
  const std::string clause = "recipes: [{when: {component: tuning}, refused: No selector.}]";
  EXPECT_THAT(brief(capture(clause).faults),
              ElementsAre(AllOf(StartsWith("bad-scenario a.yaml:4"), HasSubstr("is made"))));
  add_to_tuning("validations: [{function: CheckWorkloadSelectorMissing, severity: error}]");
  EXPECT_THAT(brief(capture("flags: {}").faults), ElementsAre(StartsWith("flag-missing")));
  const diff::Capture made = capture(clause);
  EXPECT_EQ(made.bundle_count, 4);
  EXPECT_THAT(made.subjects.at("bundles"),
              testing::Contains(data("{helm: {refused: No selector.}, argocd: {refused: No selector.}}")));
}

TEST_F(Clauses, CanExpectOneDeployersRefusal) {
  const std::string flags = "flags: {dynamic: 'gpu:agent.mode'}, ";
  EXPECT_EQ(capture(flags + "recipes: [{when: {component: gpu}, refused: Dynamic., deployers: [argocd]}]").bundle_count,
            3);
  EXPECT_THAT(brief(capture(flags + "recipes: [{when: {component: gpu}, refused: Dynamic.}]").faults),
              ElementsAre(HasSubstr("the bundle for helm is made")));
}

TEST_F(Clauses, CannotRefuseEverythingOrHaveNoCondition) {
  EXPECT_THAT(error_of([&] {
                capture("flags: {set: 'gpu:agent.mode.x=1'}, recipes: [{when: {component: gpu}, refused: No.}]");
              }),
              HasSubstr("every bundle is refused"));
  EXPECT_THAT(error_of([&] { scenario_with("recipes: [{when: {}, refused: Always.}]"); }), HasSubstr("no condition"));
}

}  // namespace
}  // namespace aicr::test
