#include "harness/install/installed_tree.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/install/workspace.h"
#include "harness/recipe/bundle/engine_files.h"
#include "harness/support/base/activity.h"
#include "harness/support/base/builtin.h"
#include "harness/support/base/parallel.h"
#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::install {
namespace {

// Empty if `recipe` has none of `refs` enabled.
bundle::Plan plan_of(const scenario::Bundler& bundler, resolve::Recipe recipe, const Values& refs) {
  if (std::none_of(refs.begin(), refs.end(), resolve::is_enabled)) return {};
  recipe.body = recipe.body.with("componentRefs", Value::list(refs));
  bundle::Plan plan = bundler.plan(recipe);
  for (const bundle::Release* release : plan.releases) manifest_objects(*release);
  return plan;
}

// A move of one component is not held up by another that cannot be bundled.
bundle::Plan plan_for(const scenario::Bundler& bundler, const resolve::Recipe& recipe, const Scope& scope) {
  try {
    return plan_of(bundler, recipe, recipe.components());
  } catch (const Error&) {
    if (!scope.substitute) throw;
  }
  Values sound;
  for (const Value& ref : recipe.components()) {
    try {
      plan_of(bundler, recipe, {ref});
      sound.push_back(ref);
    } catch (const Error&) {
      if (has(scope.components, ref["name"].text())) throw;
    }
  }
  return plan_of(bundler, recipe, sound);
}

struct Planned {
  bundle::Plan plan{};
  const bundle::Options* options = nullptr;
  Findings faults{};
};

Planned try_to_plan(const scenario::Bundler& bundler, const resolve::Recipe& recipe, const Scope& scope) {
  try {
    return {.plan = plan_for(bundler, recipe, scope), .options = &bundler.request_for(recipe).planner->options()};
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::bad_input && error.finding().code != bundle::unknown_rule) throw;
    return {.faults = error.findings()};
  }
}

void require_component(const tree::Catalog& catalog, const std::string& name) {
  if (catalog.component(name).exists()) return;
  Strings names;
  for (const auto& named : catalog.registry) names.push_back(named.first);
  fail("unknown-component", {},
       fmt::format("'{}' is not a component; {}", name, suggest(name, names, "take a name from registry.yaml")));
}

}  // namespace

scenario::Scenario every_flag() {
  return scenario::read_scenario(builtin_source("scenarios/golden/scheduled.yaml"), "GoldenScenario");
}

InstalledTree::InstalledTree(const Workspace& workspace, const Scope& scope)
    : workspace_(workspace),
      bundler_(workspace.bundler(scope.scenario, Kustomize::unbuilt)),
      renderer_(workspace.renderer()),
      asked_for_(scope.components),
      broken_recipes_(workspace.matrix().faults()) {
  std::erase_if(broken_recipes_, [](const Finding& fault) { return fault.severity != Severity::error; });
  for (const std::string& name : scope.components) require_component(catalog(), name);
  plan(scope);
  install(scope);
  count_charts();
}

void InstalledTree::plan(const Scope& scope) {
  const resolve::Matrix& matrix = workspace_.matrix();
  std::vector<const resolve::Route*> routes;
  for (const resolve::Route& route : matrix.routes) {
    if (route.recipe == resolve::none || workspace_.policy().exclusion_for(route) != nullptr) continue;
    if (!scope.takes_route || scope.takes_route(route)) {
      routes.push_back(&route);
    } else {
      has_every_recipe_ = false;
    }
  }
  const std::vector<Planned> plans = parallel_map(routes, [&](const resolve::Route* route) {
    return try_to_plan(bundler_, matrix.recipe_for(route->first_query), scope);
  });
  std::map<const bundle::Component*, InstalledComponent*> known;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const Strings reach = routes[i]->reach();
    for (const Finding& fault : plans[i].faults) broken_recipes_.emplace_back(fault).recipes = reach;
    if (!plans[i].faults.empty()) continue;
    InstalledRecipe& recipe = recipes_.emplace_back(
        InstalledRecipe{routes[i]->body["constraints"], reach, {}, plans[i].plan, plans[i].options});
    for (const std::string& name : routes[i]->named)
      add_once(recipe.services, matrix.axes.query(matrix.named.at(name))[tree::service]);
    for (const bundle::Component* component : recipe.plan.components) {
      InstalledComponent*& installed = known[component];
      if (installed == nullptr) {
        installed = &installed_.emplace_back(
            InstalledComponent{.component = component, .criteria = recipe.plan.recipe.criteria});
        components_.push_back(installed);
      }
      append(installed->recipes, reach);
      recipe.components.push_back(installed);
    }
  }
  sort_and_merge(broken_recipes_);
  broken_recipes_ = as_gaps(std::move(broken_recipes_));
}

void InstalledTree::install(const Scope& scope) {
  std::vector<helm::Chart> charts;
  for (const InstalledComponent& planned : installed_) {
    if (resolve::has_upstream_chart(planned.component->ref)) charts.push_back(helm::Chart::of(planned.component->ref));
  }
  renderer_.library().ask_sources(charts);

  activity::parallel_for("components", installed_.size(), [&](std::size_t i) {
    InstalledComponent& planned = installed_[i];
    std::optional<helm::Chart> substitute;
    if (scope.substitute && is_asked_for(planned))
      substitute = scope.substitute(helm::Chart::of(planned.component->ref));
    InstalledComponent installed = install_component(*planned.component, renderer_, substitute);
    installed.recipes = std::move(planned.recipes);
    installed.criteria = planned.criteria;
    planned = std::move(installed);
  });
}

void InstalledTree::count_charts() {
  std::map<std::string, Findings> gaps_of_charts;
  for (const InstalledComponent* installed : components_) {
    if (!installed->chart || !is_asked_for(*installed)) continue;
    const std::string chart = installed->chart->key();
    for (Finding& gap : gaps_of_charts.try_emplace(chart, installed->chart_gaps).first->second)
      append(gap.recipes, installed->recipes);
  }
  for (const auto& [chart, gaps] : gaps_of_charts) {
    if (gaps.empty()) ++chart_count_;
    append(unavailable_, gaps);
  }
}

std::vector<InstalledRecipe> InstalledTree::distinct_clusters() const {
  std::map<std::pair<InstalledComponents, std::string>, std::size_t> positions;
  std::vector<InstalledRecipe> distinct;
  for (const InstalledRecipe& recipe : recipes_) {
    const auto [slot, is_new] = positions.try_emplace({recipe.components, recipe.service()}, distinct.size());
    if (is_new) {
      distinct.push_back(recipe);
    } else {
      append(distinct[slot->second].reach, recipe.reach);
    }
  }
  return distinct;
}

Strings InstalledTree::really_rendered() const {
  if (renderer_.library().kind() == helm::Library::Kind::stand_ins ||
      !std::ranges::all_of(broken_recipes_, codes::is_refusal))
    return {};
  Strings names;
  for (const InstalledComponent* each : components_) add_once(names, each->name());
  for (const InstalledComponent* each : components_) {
    if (!each->why_incomplete().empty()) std::erase(names, each->name());
  }
  return names;
}

std::vector<verdict::LeftOut> InstalledTree::left_out() const { return workspace_.left_out(); }

const HealthyCluster& InstalledTree::healthy_cluster(const InstalledRecipe& recipe) const {
  return healthy_clusters_.get(content_key(recipe.components, recipe.service()), [&] {
    ClusterContent content = content_of(recipe.components, recipe.service(), workspace_.models());
    operators::Effects effects = operators::assume_all_run(workspace_.models(), content.objects);
    return HealthyCluster{std::move(content), std::move(effects)};
  });
}

}  // namespace aicr::install
