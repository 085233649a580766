#include "harness/checks/charts/tree_upgrade.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/checks/charts/chart_keys.h"
#include "harness/checks/charts/release_notes.h"
#include "harness/install/workspace.h"
#include "harness/support/base/wording.h"
#include "harness/verdict/reach/counterparts.h"

namespace aicr::charts {
namespace {

std::map<std::size_t, const InstalledRecipe*> recipes_by_route(const install::Workspace& workspace) {
  std::map<std::size_t, const InstalledRecipe*> recipes;
  for (const InstalledRecipe& recipe : workspace.installed().recipes())
    recipes[workspace.matrix().route_named(recipe.reach.front())] = &recipe;
  return recipes;
}

// A cluster runs a recipe that was there: one that only now gets a name is not upgraded to, but installed.
bool is_upgrade(const reach::RoutePair& pair, const resolve::Matrix& before, const resolve::Matrix& after) {
  if (pair.other == resolve::none) return false;
  const resolve::Route& old = before.routes[pair.other];
  const std::size_t query = after.axes.number_of(before.axes.query(old.first_query));
  return query != resolve::none && pair.queries[query] && (!old.named.empty() || after.routes[pair.now].named.empty());
}

std::vector<Pair> pairs_of_charts(const install::Workspace& before, const install::Workspace& after) {
  const std::map<std::size_t, const InstalledRecipe*> old_recipes = recipes_by_route(before);
  const std::map<std::size_t, const InstalledRecipe*> recipes = recipes_by_route(after);
  std::vector<Pair> pairs;
  std::map<std::pair<const InstalledComponent*, const InstalledComponent*>, std::size_t> positions;
  const reach::Counterparts counterparts(after.queries(), before.queries());
  for (const reach::RoutePair& routes : counterparts.pairs()) {
    if (!recipes.contains(routes.now) || !old_recipes.contains(routes.other) ||
        !is_upgrade(routes, before.matrix(), after.matrix()))
      continue;
    const install::InstalledComponents& olds = old_recipes.at(routes.other)->components;
    for (const InstalledComponent* now : recipes.at(routes.now)->components) {
      const auto was = std::ranges::find(olds, now->name(), &InstalledComponent::name);
      if (was == olds.end() || !now->chart || !(*was)->chart) continue;
      const auto [position, is_new] = positions.try_emplace({*was, now}, pairs.size());
      if (is_new) pairs.push_back({*was, now});
      append(pairs[position->second].recipes, recipes.at(routes.now)->reach);
    }
  }
  return pairs;
}

bool moves_pin(const Pair& pair) {
  const helm::Chart& was = *pair.before->chart;
  const helm::Chart& now = *pair.after->chart;
  return was.source != now.source || was.name != now.name ||
         without_prefix(was.version, "v") != without_prefix(now.version, "v");
}

// The new chart's own gaps are those of the check of the charts.
Finding old_chart_gap(const Pair& pair) {
  return {.code = "not-examined",
          .where = pair.after->chart->where,
          .message = fmt::format("the upgrade from {} was not tried, since {}", pair.before->label(),
                                 pair.before->chart_gaps.front().text()),
          .recipes = pair.recipes,
          .component = pair.after->name(),
          .subject = pair.before->chart->str()};
}

Value move_of(const Pair& pair) {
  const Value metadata =
      pair.after->rendering != nullptr ? helm::read_metadata(pair.after->rendering->request.chart) : Value();
  return Value::map(
      {{"component", pair.after->name()},
       {"from", pair.before->chart->version},
       {"to", pair.after->chart->version},
       {"releaseNotes", Value::strings(release_notes(*pair.before->chart, *pair.after->chart, metadata))}});
}

// Its chart and values, without the texts and numbers of keys that the chart is known to read.
Value shape_of(const InstalledComponent& install, const helm::Renderer& helm, Memo<std::string, ChartKeys>& charts) {
  if (install.rendering == nullptr) return Value::null();
  const fs::path& chart = install.rendering->request.chart;
  const ChartKeys& keys = charts.get(chart, [&] { return ChartKeys(helm::read_content(chart)); });
  Value values = install.component->values.all;
  for (const yaml::Path& key : leaves_of(values)) {
    const Value& value = yaml::get_path(values, key);
    const bool is_plain = value.is_number() || (value.is_string() && !value.text().empty());
    if (is_plain && (keys.spells(key) || (keys.declares(key) && keys.may_reach(key))))
      values = yaml::set_path(values, key, "read");
  }
  Values parts{helm.chart_digest(chart), values, install.component->registry_entry};
  for (const auto& named : install.manifests_with_values()) parts.emplace_back(named.second->text);
  return Value::list(std::move(parts));
}

}  // namespace

Strings components_to_try(const install::Workspace& before, const install::Workspace& after, Strings changed) {
  if (!before.queries().has_queries()) return changed;
  Memo<std::string, ChartKeys> charts;
  // Each shape with the recipes that have it.
  const auto shapes_in = [&](const install::Workspace& workspace, const std::string& name) {
    std::map<std::uint64_t, Strings> shapes;
    for (const InstalledComponent* install : workspace.installed().components()) {
      if (install->name() == name)
        append(shapes[shape_of(*install, after.renderer().helm(), charts).hash()], install->recipes);
    }
    for (auto& shape : shapes) sort_unique(shape.second);
    return shapes;
  };
  std::erase_if(changed, [&](const std::string& name) { return shapes_in(before, name) == shapes_in(after, name); });
  return changed;
}

TreeUpgrade compare_trees(const install::Workspace& before, const install::Workspace& after) {
  const helm::Renderer& helm = after.renderer().helm();
  TreeUpgrade upgrade;
  std::vector<Pair> changed;
  std::vector<Pair> with_other_chart;
  std::set<std::string> distinct;
  for (const Pair& pair : pairs_of_charts(before, after)) {
    const bool has_both = pair.before->rendering != nullptr && pair.after->rendering != nullptr;
    const bool is_other_chart = has_both && helm.chart_digest(pair.before->rendering->request.chart) !=
                                                helm.chart_digest(pair.after->rendering->request.chart);
    if (moves_pin(pair)) {
      if (const Value move = move_of(pair); std::ranges::find(upgrade.moves, move) == upgrade.moves.end())
        upgrade.moves.push_back(move);
      append(upgrade.findings, recorded_verdict(after.catalog(), pair.after->name(), pair.before->chart->version,
                                                pair.after->chart->version));
      if (pair.before->rendering == nullptr) upgrade.findings.push_back(old_chart_gap(pair));
      if (has_both && !is_other_chart)
        add_once(upgrade.not_covered,
                 fmt::format("the upgrade of {}, since one chart stands for both versions", pair.after->name()));
    }
    // What did not render was never installed, so nothing is upgraded from it.
    if (!pair.before->rendered() || !pair.after->rendered()) continue;
    if (is_other_chart) with_other_chart.push_back(pair);
    if (is_other_chart && moves_pin(pair)) upgrade.bumps.push_back(pair);
    if (pair.before->rendering->digest == pair.after->rendering->digest) continue;
    changed.push_back(pair);
    distinct.insert(pair.before->rendering->digest + pair.after->rendering->digest);
  }
  upgrade.changed = distinct.size();
  append(upgrade.findings, compare_values(with_other_chart, after.installed()));
  append(upgrade.findings, compare_renders(changed, after.installed()));
  return upgrade;
}

}  // namespace aicr::charts
