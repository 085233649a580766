#include "harness/checks/charts/health_checks.h"

#include <algorithm>
#include <set>

#include "harness/kube/health/health.h"
#include "harness/kube/operators/effects.h"
#include "harness/support/base/parallel.h"

namespace aicr::charts {
namespace {

using Installs = std::vector<const Install*>;

// Completes "because"; empty if all of its objects are known.
std::string why_incomplete(const Install& install) {
  if (resolve::is_kustomize(install.component->ref)) return "its Kustomize source is not built";
  return install.chart && !install.rendered() ? "its chart was not rendered" : "";
}

// The cluster that a recipe would be once every pod runs and every modelled operator has done its work.
class HealthyCluster {
 public:
  HealthyCluster(const Installs& installs, const operators::Models& models) {
    for (const Value& crd : operators::platform_definitions(models, installs.front()->criteria["service"].text())) {
      snapshot_.add(crd, {});
      installed_.push_back({.object = crd});
    }
    for (const Install* install : installs) {
      origins_[install->name()] = {.component = install->name(),
                                   .release_namespace = install->component->target_namespace()};
      for (const Object& object : install->objects()) snapshot_.add(object.document(), origins_[install->name()]);
      if (const std::string reason = why_incomplete(*install); !reason.empty())
        snapshot_.mark_incomplete(install->name(), reason);
    }
    for (const Install* install : installs) {
      for (const Object& object : install->objects()) {
        const bool has_namespace = !snapshot_.is_cluster_scoped(object).value_or(true);
        installed_.push_back(
            {.object = has_namespace ? object.in_namespace(install->component->target_namespace()) : object.document(),
             .component = install->name()});
      }
    }
    add_effects(operators::assume_all_run(models, installed_), operators::limits_of(models, installed_));
  }

  const health::Snapshot& snapshot() const { return snapshot_; }

 private:
  void add_effects(const operators::Effects& effects, const kube::ObjectFindings& limits) {
    std::set<std::string> unmodelled;
    for (const kube::ObjectFinding& limit : limits) unmodelled.insert(limit.object);
    // Other checks report a resource that its operator refuses, or that has none.
    for (const kube::ObjectFinding& complaint : effects.findings) unmodelled.insert(complaint.object);
    const auto status_of = [&](const std::string& id) {
      const auto found = effects.statuses.find(id);
      return found == effects.statuses.end() || unmodelled.contains(id) ? Value() : found->second;
    };
    for (const operators::ReleaseObject& each : installed_) {
      if (Object(each.object).is_built_in()) continue;
      const std::string id = kube::id_of(each.object);
      snapshot_.add(each.object.with("status", status_of(id)), origins_[each.component]);
      if (unmodelled.contains(id)) snapshot_.mark_unmodelled(each.object, origins_[each.component]);
    }
    for (const operators::Made& made : effects.made) {
      if (made.is_probe) continue;
      health::Origin origin = origins_[made.cause.component];
      origin.by_operator = true;
      snapshot_.add(made.object.with("status", status_of(kube::id_of(made.object))), origin);
    }
  }

  health::Snapshot snapshot_;
  std::vector<operators::ReleaseObject> installed_;
  std::map<std::string, health::Origin> origins_;
};

bool has_health_check(const Install* install) {
  const Value& ref = install->component->ref;
  return ref["healthCheckAsserts"].exists() || ref["expectedResources"].exists();
}

}  // namespace

Examination examine_health_checks(const RenderedTree& rendered) {
  std::map<Installs, std::size_t> seen;
  std::vector<RenderedRecipe> distinct;
  for (const RenderedRecipe& recipe : rendered.recipes()) {
    if (std::none_of(recipe.installs.begin(), recipe.installs.end(), has_health_check)) continue;
    const auto [slot, is_new] = seen.try_emplace(recipe.installs, distinct.size());
    if (is_new) {
      distinct.push_back(recipe);
    } else {
      append(distinct[slot->second].named, recipe.named);
    }
  }

  const tree::TreePaths& paths = rendered.catalog().tree->paths();
  const operators::Models models = operators::Models::load({paths.recipes, paths.data});
  const health::Checks checks;
  const auto outcomes = parallel_map(distinct, [&](const RenderedRecipe& recipe) {
    const HealthyCluster cluster(recipe.installs, models);
    std::vector<health::Outcome> of_recipe;
    for (const Install* install : recipe.installs) {
      if (has_health_check(install)) of_recipe.push_back(checks.run(install->component->ref, cluster.snapshot()));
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
          finding.recipes = distinct[i].named;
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
