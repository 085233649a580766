#include "harness/verdict/reach/query_space.h"

#include <algorithm>

namespace aicr::reach {

const QuerySpace& QuerySpace::empty() {
  static const resolve::Matrix no_matrix;
  static const QuerySpace space(no_matrix);
  return space;
}

QuerySpace::QuerySpace(const resolve::Matrix& matrix) : matrix_(matrix), of_routes_(matrix.routes.size(), none()) {
  for (std::size_t query = 0; query < matrix.route_of_query.size(); ++query) {
    if (matrix.route_of_query[query] != resolve::none) of_routes_[matrix.route_of_query[query]].set(query);
  }
}

std::vector<std::size_t> QuerySpace::routes_of(const Strings& recipes) const {
  std::vector<std::size_t> routes;
  for (const std::string& name : recipes) {
    if (const std::size_t route = matrix_.route_named(name); route != resolve::none) routes.push_back(route);
  }
  return routes;
}

Queries QuerySpace::of(const Strings& recipes) const {
  Queries queries = none();
  for (const std::size_t route : routes_of(recipes)) queries |= of_routes_[route];
  return queries.any() ? queries : tree_itself();
}

Strings QuerySpace::recipes_among(const Strings& recipes, const Queries& queries) const {
  if (queries == of(recipes)) return recipes;
  Strings found = recipes;
  std::erase_if(found, [&](const std::string& name) {
    const std::size_t route = matrix_.route_named(name);
    return route == resolve::none || !of_routes_[route].intersects(queries);
  });
  return found;
}

Strings QuerySpace::with_heirs(Strings recipes) const {
  const std::vector<std::size_t> ancestors = routes_of(recipes);
  for (const resolve::Route& route : matrix_.routes) {
    const auto is_applied = [&](const tree::Layer* overlay) {
      return std::ranges::find(route.applied, overlay) != route.applied.end();
    };
    const auto is_ancestor = [&](std::size_t other) {
      return std::ranges::all_of(matrix_.routes[other].applied, is_applied);
    };
    if (route.named.empty() && std::ranges::any_of(ancestors, is_ancestor)) append(recipes, route.reach());
  }
  return recipes;
}

std::size_t QuerySpace::plainest_of(const Queries& queries) const {
  std::pair<std::size_t, std::size_t> plainest{SIZE_MAX, resolve::none};
  for (std::size_t query = queries.find_first(); query < matrix_.route_of_query.size();
       query = queries.find_next(query))
    plainest = std::min(plainest, {matrix_.axes.query(query).specificity(), query});
  return plainest.second;
}

Strings components_of(const Finding& finding) {
  Strings components = finding.other_components;
  if (!finding.component.empty()) components.push_back(finding.component);
  sort_unique(components);
  return components;
}

}  // namespace aicr::reach
