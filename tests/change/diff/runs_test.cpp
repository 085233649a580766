#include "harness/change/diff/runs.h"

#include <random>

#include "harness/support/base/set_cover.h"
#include "tests/helpers/matchers.h"
#include "tests/helpers/project.h"

namespace aicr::test {
namespace {

using Bits = boost::dynamic_bitset<>;

TEST(SmallestCover, IsAsSmallAsTryingEveryChoiceFinds) {
  std::mt19937 random(7);
  for (int round = 0; round < 100; ++round) {
    std::vector<Bits> sets;
    Bits all(12);
    for (int i = 0; i < 8; ++i) {
      const auto some = random();
      all |= sets.emplace_back(12, some & random());
    }
    std::size_t fewest = sets.size();
    for (unsigned long choice = 0; choice < 256; ++choice) {
      const Bits chosen(8, choice);
      Bits covered(12);
      for (std::size_t i = chosen.find_first(); i != Bits::npos; i = chosen.find_next(i)) covered |= sets[i];
      if (covered == all) fewest = std::min(fewest, chosen.count());
    }
    const std::vector<std::size_t> cover = smallest_cover(sets);
    Bits covered(12);
    for (const std::size_t index : cover) covered |= sets[index];
    ASSERT_EQ(covered, all);
    ASSERT_EQ(cover.size(), fewest) << "round " << round;
  }
}

TEST(FewestRuns, LeaveOutWhatThePolicyExcludes) {
  const Project project;
  project.overlay("aks", "criteria: {service: aks}\ncomponentRefs: [{name: gpu, version: v3.0.0}]");
  const tree::Catalog catalog = project.load();
  const resolve::Matrix matrix = resolve::resolve_matrix(catalog);
  const policy::Policy policy = policy::read_policy(
      make_source("policy",
                  "{apiVersion: aicr-harness/v1, kind: Policy, spec: {exclusions: "
                  "[{chart: gpu, version: v3.0.0, reason: It needs a login., removeWhen: CI has one.}]}}"));
  const std::vector<diff::ChangedComponent> changes{{"gpu", {"aks"}}};
  EXPECT_THAT(diff::fewest_runs(catalog, matrix, changes, {}).kwok, ElementsAre("aks"));
  EXPECT_THAT(diff::fewest_runs(catalog, matrix, changes, {}, policy).kwok, IsEmpty());
}

TEST(FewestRuns, TryEachConfigurationOnceAndCountWhatTheyCannot) {
  const Project project;
  project.overlay("gke", "criteria: {service: gke}\ncomponentRefs: [{name: gpu, overrides: {mode: gke}}]");
  project.overlay("h100", "criteria: {accelerator: h100}\ncomponentRefs: [{name: gpu, overrides: {mode: h100}}]");
  const tree::Catalog catalog = project.load();
  const resolve::Matrix matrix = resolve::resolve_matrix(catalog);
  const std::vector<diff::GpuRun> on_gpus{{"first", {{"eks", "any", "training", "ubuntu", "any"}}},
                                          {"second", {{"eks", "any", "any", "any", "any"}}}};

  const diff::Runs runs =
      diff::fewest_runs(catalog, matrix, {{"gpu", {"eks", "eks-training", "gke", "h100"}}}, on_gpus);
  EXPECT_EQ(runs.configurations, 3);
  EXPECT_THAT(runs.kwok, ElementsAre("eks-training", "gke"));
  EXPECT_EQ(runs.on_kwok, 2) << "h100 has no service";
  EXPECT_THAT(runs.gpu, ElementsAre("first"));
  EXPECT_EQ(runs.on_gpu, 1);
  EXPECT_THAT(diff::fewest_runs(catalog, matrix, {{"gpu", {"gke"}}}, on_gpus).gpu, IsEmpty());
  EXPECT_THAT(
      diff::fewest_runs(catalog, matrix, {{"gpu", {"gke"}}}, {{"mixed", {{"gke", "h100", "any", "any", "any"}}}}).gpu,
      ElementsAre("mixed"));
}

}  // namespace
}  // namespace aicr::test
