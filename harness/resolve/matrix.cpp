#include "harness/resolve/matrix.h"

#include <algorithm>
#include <unordered_map>

#include "harness/base/parallel.h"
#include "harness/base/wording.h"
#include "harness/resolve/compose.h"

namespace aicr::resolve {
namespace {

using catalog::Catalog;
using catalog::Criteria;
using catalog::dimension_count;

Axes axes_of(const Catalog& catalog) {
  Axes axes{catalog.known_values()};
  double size = 1;
  for (Strings& values : axes.values) {
    values.emplace(values.begin(), catalog::any);
    size *= static_cast<double>(values.size());
  }
  for (const catalog::Layer& overlay : catalog.overlays) {
    if (overlay.criteria.nodes > 0) axes.nodes.push_back(overlay.criteria.nodes);
  }
  std::sort(axes.nodes.rbegin(), axes.nodes.rend());
  axes.nodes.erase(std::unique(axes.nodes.begin(), axes.nodes.end()), axes.nodes.end());
  if (size * static_cast<double>(axes.nodes.size()) > limits::matrix_queries) {
    fail("limit-exceeded", place_named(catalog.tree->paths().recipes / "overlays"),
         fmt::format("the criteria values make more than {} combinations; use fewer distinct values",
                     with_commas(limits::matrix_queries)));
  }
  return axes;
}

// The routes of a run of queries, numbered by first appearance.
struct Routing {
  std::map<std::pair<Layers, Strings>, std::size_t> numbers;
  std::vector<const std::pair<Layers, Strings>*> in_order;

  std::size_t number_of(std::pair<Layers, Strings> outcome) {
    const auto [slot, fresh] = numbers.try_emplace(std::move(outcome), in_order.size());
    if (fresh) in_order.push_back(&slot->first);
    return slot->second;
  }
};

void route_queries(const Catalog& catalog, Matrix& matrix) {
  constexpr std::size_t run_length = 512;
  const Selector selector(catalog);
  std::vector<std::size_t>& route_of = matrix.route_of_query;
  route_of.assign(matrix.axes.size(), none);
  std::vector<Routing> runs((route_of.size() + run_length - 1) / run_length);
  const std::size_t empty_query = matrix.axes.number_of({});
  parallel_for(runs.size(), [&](std::size_t run) {
    for (std::size_t q = run * run_length; q < std::min(route_of.size(), (run + 1) * run_length); ++q) {
      if (q == empty_query) continue;
      Selection selection = selector.select(matrix.axes.query(q));
      if (!selection.os_choices.empty()) selection.leaves.clear();
      route_of[q] = runs[run].number_of({std::move(selection.leaves), std::move(selection.os_choices)});
    }
  });

  Routing all;
  std::vector<std::size_t> renumbered;
  for (std::size_t q = 0; q < route_of.size(); ++q) {
    if (q % run_length == 0) {
      renumbered.clear();
      for (const auto* outcome : runs[q / run_length].in_order) renumbered.push_back(all.number_of(*outcome));
      matrix.routes.resize(all.in_order.size());
    }
    if (q == empty_query) continue;
    route_of[q] = renumbered[route_of[q]];
    Route& route = matrix.routes[route_of[q]];
    if (route.queries++ > 0) continue;
    const auto& [leaves, os_choices] = *all.in_order[route_of[q]];
    route.first_query = q;
    route.leaves = leaves;
    if (!os_choices.empty()) route.refusal = os_guard_reason(os_choices);
  }
}

void name_routes(const Catalog& catalog, Matrix& matrix) {
  for (const catalog::Layer& overlay : catalog.overlays) {
    const std::size_t query = matrix.axes.number_of(overlay.criteria);
    if (query == none || matrix.route_of_query[query] == none) continue;
    Route& route = matrix.routes[matrix.route_of_query[query]];
    if (!route.refusal.empty()) continue;
    if (route.named.empty()) route.first_query = query;
    route.named.push_back(overlay.name);
    matrix.named[overlay.name] = query;
  }
}

void find_distinct_recipes(Matrix& matrix) {
  std::unordered_map<Value, std::size_t, yaml::DataHash> numbers;
  for (std::size_t r = 0; r < matrix.routes.size(); ++r) {
    Route& route = matrix.routes[r];
    if (!route.body.exists()) continue;
    route.recipe = numbers.emplace(route.body, numbers.size()).first->second;
    if (route.recipe == matrix.recipes.size()) matrix.recipes.push_back(r);
    std::size_t& standing = matrix.recipes[route.recipe];
    if (matrix.routes[standing].named.empty() && !route.named.empty()) standing = r;
  }
}

}  // namespace

std::size_t Axes::size() const {
  std::size_t count = nodes.size();
  for (const Strings& axis : values) count *= axis.size();
  return count;
}

Criteria Axes::query(std::size_t number) const {
  Criteria criteria;
  for (std::size_t d = dimension_count; d-- > 0; number /= values[d].size())
    criteria.values[d] = values[d][number % values[d].size()];
  criteria.nodes = nodes[number];
  return criteria;
}

std::size_t Axes::number_of(const Criteria& query) const {
  auto number = static_cast<std::size_t>(std::find(nodes.begin(), nodes.end(), query.nodes) - nodes.begin());
  if (number == nodes.size()) return none;
  for (std::size_t d = 0; d < dimension_count; ++d) {
    const auto at =
        static_cast<std::size_t>(std::find(values[d].begin(), values[d].end(), query[d]) - values[d].begin());
    if (at == values[d].size()) return none;
    number = number * values[d].size() + at;
  }
  return number;
}

std::string Route::name() const {
  if (!named.empty()) return named.front();
  Strings names;
  for (const catalog::Layer* leaf : leaves) {
    if (leaf->criteria.specificity() > 0) names.push_back(leaf->name);
  }
  return names.empty() ? "base" : join(names, "+");
}

Recipe Matrix::recipe_for(std::size_t query) const {
  const Route& route = routes[route_of_query[query]];
  return {axes.query(query).to_value(), make_metadata(names_of(route.applied)), route.body};
}

Findings Matrix::faults() const {
  Findings all;
  for (const Route& route : routes) {
    for (const Finding& fault : route.faults) all.emplace_back(fault).recipes = route.named;
  }
  sort_and_merge(all);
  return all;
}

Matrix resolve_matrix(const Catalog& catalog) {
  Matrix matrix;
  matrix.axes = axes_of(catalog);
  route_queries(catalog, matrix);
  name_routes(catalog, matrix);
  const Composer composer(catalog);
  parallel_for(matrix.routes.size(), [&](std::size_t r) {
    Route& route = matrix.routes[r];
    if (!route.refusal.empty()) return;
    try {
      route.applied = applied_overlays(catalog, route.leaves);
      route.body = composer.compose(route.applied);
    } catch (const Error& error) {
      route.faults = error.findings();
    }
  });
  find_distinct_recipes(matrix);
  return matrix;
}

}  // namespace aicr::resolve
