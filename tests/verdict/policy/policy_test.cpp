#include "harness/verdict/policy/policy.h"

#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

policy::Policy policy_of(std::string_view spec) {
  return policy::read_policy(
      make_source("policy.yaml", "apiVersion: aicr-harness/v1\nkind: Policy\nspec:\n" + indent(spec, "  ")));
}

policy::Policy waiving(std::string_view scope) {
  return policy_of(
      fmt::format("waivers: [{{code: pin-drift, {}, reason: It hangs., removeWhen: It is fixed.}}]", scope));
}

Finding held() {
  return {"pin-drift", Severity::error, place_named("recipes/overlays/aks.yaml"), "'gpu-operator' is pinned to 1.2.3.",
          {},          "gpu-operator"};
}

TEST(Policy, ReadsEverySection) {
  const policy::Policy policy = policy_of("kubernetesFloor: 1.30\npins: {routineMajors: [a], together: [[b, c]]}");
  EXPECT_EQ(policy.kubernetes_floor.text(), "1.30");
  EXPECT_THAT(policy.routine_majors, ElementsAre("a"));
  EXPECT_THAT(policy.together, ElementsAre(ElementsAre("b", "c")));
}

TEST(Policy, RefusesMistakesAtTheirLine) {
  const auto error_in = [](std::string_view spec) { return error_of([&] { policy_of(spec); }); };
  EXPECT_THAT(error_in("waiver: []"), AllOf(StartsWith("unknown-field policy.yaml:4"), HasSubstr("'waivers'?")));
  EXPECT_THAT(error_in("require: [charts,,kwok]"), AllOf(StartsWith("yaml-syntax policy.yaml:4"), HasSubstr("comma")));
  EXPECT_THAT(error_in("kubernetesFloor: '>= 1.30'"), HasSubstr("is not a version"));
  EXPECT_THAT(error_in("severities: {held: warnin}"), HasSubstr("did you mean 'warning'?"));
  EXPECT_THAT(error_in("waivers: [{code: pin-drift, file: a, reason: b}]"), HasSubstr("lacks 'removeWhen'"));
  EXPECT_THAT(error_in("waivers: [{code: pin-drift, file: a, reason: ' ', removeWhen: c}]"),
              HasSubstr("'reason' is blank"));
  EXPECT_THAT(error_in("waivers: [{code: pin-drift, reason: b, removeWhen: c}]"),
              HasSubstr("would hide every 'pin-drift'"));
  EXPECT_THAT(error_of([] { policy::read_policy(make_source("policy.yaml", "")); }),
              StartsWith("wrong-kind policy.yaml"));
  EXPECT_THAT(
      error_of([] { policy::read_policy(make_source("policy.yaml", "kind: Policy\napiVersion: aicr-harness/v2")); }),
      StartsWith("format-version policy.yaml:2"));
}

TEST(Policy, IsOptionalUnlessNamedOrMisnamed) {
  const Project project;
  EXPECT_FALSE(policy::load_policy(project.tree()).where.known());
  EXPECT_THAT(error_of([&] { policy::load_policy(project.tree(), project.path("none.yaml")); }),
              HasSubstr("none.yaml"));
  project.write("aicr-harness.yml", "");
  EXPECT_THAT(error_of([&] { policy::load_policy(project.tree()); }), HasSubstr("rename it"));
}

TEST(Waivers, MatchWholeWordsAndWholePathParts) {
  for (const char* scope : {"component: gpu-operator", "mentions: 1.2.3", "file: aks.yaml", "file: 'overlays/a*'"})
    EXPECT_NE(waiving(scope).waiver_for(held()), nullptr) << scope;
  for (const char* scope : {"component: gpu", "component: operator", "mentions: '1.2'", "mentions: '2.3'",
                            "file: ks.yaml", "component: gpu-operator, file: eks.yaml"}) {
    EXPECT_EQ(waiving(scope).waiver_for(held()), nullptr) << scope;
  }
}

}  // namespace
}  // namespace aicr::test
