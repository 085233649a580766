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
  const std::vector<std::size_t> reached = routes_of(recipes);
  const bool is_the_rule = 2 * reached.size() > matrix_.named.size();
  for (const resolve::Route& route : matrix_.routes) {
    if (!route.named.empty() || !route.body.exists()) continue;
    const auto is_applied = [&](const tree::Layer* overlay) {
      return std::ranges::find(route.applied, overlay) != route.applied.end();
    };
    const auto is_ancestor = [&](const resolve::Route& other) {
      return !other.named.empty() && std::ranges::all_of(other.applied, is_applied);
    };
    const bool inherits =
        std::ranges::any_of(reached, [&](std::size_t other) { return is_ancestor(matrix_.routes[other]); });
    if (inherits || (is_the_rule && std::ranges::none_of(matrix_.routes, is_ancestor))) append(recipes, route.reach());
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
