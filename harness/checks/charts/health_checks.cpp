#include "harness/checks/charts/health_checks.h"

#include <algorithm>
#include <set>

#include "harness/kube/health/health.h"
#include "harness/kube/operators/effects.h"
#include "harness/support/base/parallel.h"

namespace aicr::charts {
namespace {

bool has_health_check(const InstalledComponent* install) {
  const Value& ref = install->component->ref;
  return ref["healthCheckAsserts"].exists() || ref["expectedResources"].exists();
}

}  // namespace

Examination examine_health_checks(const InstalledTree& installed) {
  std::map<std::pair<install::InstalledComponents, std::string>, std::size_t> seen;
  std::vector<InstalledRecipe> distinct;
  for (const InstalledRecipe& recipe : installed.recipes()) {
    if (std::ranges::none_of(recipe.components, has_health_check)) continue;
    const auto [slot, is_new] = seen.try_emplace({recipe.components, recipe.service()}, distinct.size());
    if (is_new) {
      distinct.push_back(recipe);
    } else {
      append(distinct[slot->second].reach, recipe.reach);
    }
  }

  const health::Checks checks;
  const auto outcomes = parallel_map(distinct, [&](const InstalledRecipe& recipe) {
    const install::HealthyCluster& cluster = installed.healthy_cluster(recipe);
    const health::Snapshot snapshot = install::snapshot_of(cluster.content, cluster.effects);
    std::vector<health::Outcome> of_recipe;
    for (const InstalledComponent* install : recipe.components) {
      if (has_health_check(install)) of_recipe.push_back(checks.run(install->component->ref, snapshot));
    }
    return of_recipe;
  });

  Examination examination;
  std::set<std::string> targets;
  for (std::size_t i = 0; i < distinct.size(); ++i) {
    for (const health::Outcome& outcome : outcomes[i]) {
      targets.insert(outcome.targets.begin(), outcome.targets.end());
      for (const Findings* findings : {&outcome.faults, &outcome.limits}) {
        for (Finding finding : *findings) {
          finding.recipes = distinct[i].reach;
          examination.findings.push_back(std::move(finding));
        }
      }
    }
  }
  sort_and_merge(examination.findings);
  examination.counts = {{"healthCheckTargets", Value::count(targets.size())}};
  return examination;
}

}  // namespace aicr::charts
