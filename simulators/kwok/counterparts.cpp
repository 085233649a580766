// Which recipes of an earlier tree must be simulated to tell what is new.
#include "harness/verdict/reach/counterparts.h"

#include <algorithm>

#include "harness/verdict/codes/codes.h"
#include "simulators/kwok/run.h"

namespace aicr::kwok {
namespace {

// Each with the name of a scenario.
using TrialQueries = std::set<std::pair<std::size_t, std::string>>;

// The recipe's own query if it can, since the nodes follow from the query.
std::size_t query_to_try(const reach::Counterparts& counterparts, const reach::RoutePair& pair, std::size_t own) {
  const resolve::Matrix& now = counterparts.now().matrix();
  const resolve::Matrix& other = counterparts.other().matrix();
  const resolve::Route& route = other.routes[pair.other];
  if (!pair.queries[own] && other.axes.query(route.first_query).sets(tree::service)) return route.first_query;
  tree::Criteria query = now.axes.query(pair.queries[own] ? own : counterparts.now().plainest_of(pair.queries));
  if (other.axes.number_of(query) == resolve::none) query.nodes = 0;
  return other.axes.number_of(query);
}

TrialQueries same_queries(const reach::Counterparts& counterparts, const verdict::Result& ran) {
  const resolve::Matrix& now = counterparts.now().matrix();
  TrialQueries queries;
  for (const verdict::RecipeResult& recipe : ran.recipes) {
    const std::size_t route = now.route_named(recipe.name);
    if (route == resolve::none) continue;
    const auto named = now.named.find(recipe.name);
    const std::size_t own =
        named != now.named.end() ? named->second : counterparts.now().plainest_of(counterparts.now().of_route(route));
    for (const reach::RoutePair& pair : counterparts.pairs()) {
      if (pair.now == route && !counterparts.was_refused(pair.other))
        queries.emplace(query_to_try(counterparts, pair, own), recipe.fields["scenario"].text());
    }
  }
  return queries;
}

// Where that tree refused a query or lacked a finding's component, its nearest recipes tell.
TrialQueries nearest_queries(const reach::Counterparts& counterparts, const verdict::Result& ran,
                             const TrialQueries& same) {
  const resolve::Matrix& other = counterparts.other().matrix();
  std::set<std::size_t> tried;
  for (const auto& each : same) tried.insert(other.route_of_query[each.first]);
  TrialQueries queries;
  for (const verdict::RecipeResult& recipe : ran.recipes) {
    const reach::Queries own = counterparts.now().of({recipe.name});
    const auto is_own = [&](const reach::RoutePair* pair) { return pair->queries.intersects(own); };
    std::set<Strings> asked;
    for (const Finding& finding : recipe.findings) {
      if (codes::kind_of(finding.code) == codes::Kind::fault) asked.insert(reach::components_of(finding));
    }
    for (const Strings& components : asked) {
      const std::vector<reach::RoutePairs>& compared = counterparts.by_route(components);
      for (std::size_t route = 0; route < other.routes.size(); ++route) {
        if (std::ranges::none_of(compared[route], is_own) || counterparts.was_refused(route) || tried.contains(route))
          continue;
        const Strings& names = other.routes[route].named;
        const std::size_t query = names.empty() ? counterparts.other().plainest_of(counterparts.other().of_route(route))
                                                : other.named.at(names.front());
        queries.emplace(query, recipe.fields["scenario"].text());
      }
    }
  }
  return queries;
}

}  // namespace

verdict::Result run_counterparts(const Suite& other, const reach::QuerySpace& queries, const verdict::Result& ran,
                                 RunOptions options) {
  other.workspace().matrix();
  Strings refused;
  for (const verdict::LeftOut& each : other.workspace().left_out()) append(refused, each.recipes);
  const TrialQueries same = same_queries(reach::Counterparts(queries, other.workspace().queries(), refused), ran);
  std::vector<Stack> stacks = other.stacks_of_queries(same);
  for (const Stack& stack : stacks) {
    if (std::ranges::any_of(stack.gaps, codes::is_refusal)) refused.push_back(stack.name);
  }
  const TrialQueries nearest =
      nearest_queries(reach::Counterparts(queries, other.workspace().queries(), refused), ran, same);
  std::ranges::move(other.stacks_of_queries(nearest), std::back_inserter(stacks));
  options.shard = 0;
  options.shards = 1;
  options.keep = false;
  options.is_of_earlier_tree = true;
  return run_stacks(other, stacks, options);
}

}  // namespace aicr::kwok
