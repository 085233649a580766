#include "harness/recipe/resolve/order.h"

#include <algorithm>
#include <boost/container/flat_map.hpp>
#include <queue>

#include "harness/recipe/resolve/recipe.h"
#include "harness/support/base/wording.h"

namespace aicr::resolve {
namespace {

using RefsByName = boost::container::flat_map<std::string_view, const Value*>;

// Each of `stuck` waits for another of them, so following those edges comes back round.
[[noreturn]] void refuse_cycle(const RefsByName& stuck) {
  Strings path{std::string(stuck.begin()->first)};
  Values edges;
  while (std::count(path.begin(), path.end(), path.back()) == 1) {
    const Values& needs = (*stuck.at(path.back()))["dependencyRefs"].items();
    edges.push_back(
        *std::find_if(needs.begin(), needs.end(), [&](const Value& need) { return stuck.contains(need.text()); }));
    path.push_back(edges.back().text());
  }
  const auto lead_in = std::find(path.begin(), path.end(), path.back()) - path.begin();
  path.erase(path.begin(), path.begin() + lead_in);
  // An edge outside the base is more likely to be the new one.
  const auto added = std::find_if(edges.begin() + lead_in, edges.end(),
                                  [](const Value& edge) { return !edge.where().file().ends_with("base.yaml"); });
  fail("dependency-cycle", (added == edges.end() ? edges.back() : *added).where(),
       fmt::format("these components depend on each other: {}; remove one of the dependencyRefs", join(path, " -> ")));
}

// Of those that are ready, the first by name goes next.
Values sort_by_dependencies(const RefsByName& refs) {
  std::vector<std::size_t> waits(refs.size());
  std::vector<std::vector<std::size_t>> dependants(refs.size());
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
  for (auto ref = refs.begin(); ref != refs.end(); ++ref) {
    const std::size_t own = refs.index_of(ref);
    for (const Value& need : (*ref->second)["dependencyRefs"].items()) {
      const auto needed = refs.find(need.text());
      if (needed == refs.end()) continue;
      ++waits[own];
      dependants[refs.index_of(needed)].push_back(own);
    }
    if (waits[own] == 0) ready.push(own);
  }
  Values order;
  while (!ready.empty()) {
    const std::size_t next = ready.top();
    ready.pop();
    order.push_back((*refs.nth(next)->second)["name"]);
    for (const std::size_t dependant : dependants[next]) {
      if (--waits[dependant] == 0) ready.push(dependant);
    }
  }
  if (order.size() == refs.size()) return order;
  RefsByName stuck;
  for (std::size_t i = 0; i < refs.size(); ++i) {
    if (waits[i] > 0) stuck.insert(*refs.nth(i));
  }
  refuse_cycle(stuck);
}

}  // namespace

Value deployment_order(const Values& refs) {
  RefsByName all;
  for (const Value& ref : refs) all[ref["name"].text()] = &ref;
  for (const Value& ref : refs) {
    for (const Value& need : ref["dependencyRefs"].items()) {
      if (all.contains(need.text())) continue;
      Strings names;
      for (const auto& named : all) names.emplace_back(named.first);
      fail("unknown-dependency", need.where(),
           fmt::format("'{}' depends on '{}', which is not in the recipe; {}", ref["name"].text(), need.text(),
                       suggest(need.text(), names, "add that component, or remove the dependency")));
    }
  }
  Values order = sort_by_dependencies(all);
  if (!std::ranges::all_of(refs, is_enabled)) {
    RefsByName enabled;
    for (const auto& named : all) {
      if (is_enabled(*named.second)) enabled.insert(named);
    }
    order = sort_by_dependencies(enabled);
  }
  return Value::list(std::move(order));
}

}  // namespace aicr::resolve
