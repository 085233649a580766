#include "harness/verdict/reach/counterparts.h"

#include <algorithm>

namespace aicr::reach {
namespace {

using resolve::none;

std::size_t route_of(const resolve::Matrix& matrix, tree::Criteria query) {
  // A node count that no overlay names is as good as none.
  if (std::ranges::find(matrix.axes.nodes, query.nodes) == matrix.axes.nodes.end()) query.nodes = 0;
  const std::size_t number = matrix.axes.number_of(query);
  return number == none ? none : matrix.route_of_query[number];
}

// The service outweighs the rest, since it decides most of a recipe.
std::size_t criteria_in_common(const tree::Criteria& a, const tree::Criteria& b) {
  std::size_t weight = 0;
  for (std::size_t d = 0; d < tree::dimension_count; ++d) {
    if (a.sets(d) && a[d] == b[d]) weight += d == tree::service ? tree::dimension_count : 1;
  }
  return weight;
}

}  // namespace

Counterparts::Counterparts(const QuerySpace& now, const QuerySpace& other, const Strings& refused)
    : now_(now), other_(other) {
  for (const resolve::Route& route : other.matrix().routes) refused_.push_back(!route.refusal.empty());
  for (const std::size_t route : other.routes_of(refused)) refused_[route] = true;
  const resolve::Matrix& matrix = now.matrix();
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> positions;
  for (std::size_t query = 0; query < matrix.route_of_query.size(); ++query) {
    const std::size_t route = matrix.route_of_query[query];
    if (route == none) continue;
    const std::size_t other_route = route_of(other.matrix(), matrix.axes.query(query));
    const auto [position, is_new] = positions.try_emplace({route, other_route}, pairs_.size());
    if (is_new) pairs_.push_back({route, other_route, now.none()});
    pairs_[position->second].queries.set(query);
  }
}

std::vector<std::size_t> Counterparts::nearest_routes(const tree::Criteria& query, const Strings& components) const {
  const resolve::Matrix& matrix = other_.matrix();
  std::vector<std::size_t> nearest;
  std::size_t most = 0;
  for (const auto& [name, number] : matrix.named) {
    const std::size_t route = matrix.route_of_query[number];
    const std::size_t shared = criteria_in_common(query, matrix.axes.query(number));
    if (shared < most || refused_[route] || !matrix.routes[route].installs_all(components)) continue;
    if (shared > std::exchange(most, shared)) nearest.clear();
    nearest.push_back(route);
  }
  return nearest;
}

const std::vector<RoutePairs>& Counterparts::by_route(const Strings& components) const {
  return by_components_.get(join(components, " "), [&] {
    const std::vector<resolve::Route>& others = other_.matrix().routes;
    std::vector<RoutePairs> compared(others.size());
    for (const RoutePair& pair : pairs_) {
      const resolve::Route& route = now_.matrix().routes[pair.now];
      if (pair.other != none) compared[pair.other].push_back(&pair);
      if (!route.refusal.empty()) continue;
      Strings needed = components;
      std::erase_if(needed, [&](const std::string& name) { return !route.installs(name); });
      if (!was_refused(pair.other) && (!others[pair.other].body.exists() || others[pair.other].installs_all(needed)))
        continue;
      for (const std::size_t nearest : nearest_routes(now_.matrix().axes.query(route.first_query), needed))
        compared[nearest].push_back(&pair);
    }
    return compared;
  });
}

Queries Counterparts::of(const Strings& recipes, const Strings& components) const {
  Queries queries = now_.none();
  const std::vector<RoutePairs>& compared = by_route(components);
  for (const std::size_t route : other_.routes_of(recipes)) {
    for (const RoutePair* pair : compared[route]) queries |= pair->queries;
  }
  return queries;
}

}  // namespace aicr::reach
