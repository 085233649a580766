// From findings to baseline entries, each with its reach.
#include <algorithm>
#include <map>

#include "harness/verdict/codes/codes.h"
#include "harness/verdict/novelty/novelty.h"

namespace aicr::novelty {
namespace {

// Those that could have had a fault of these components, and were examined for it.
Queries examined_with(const Side& side, const Strings& components) {
  const std::vector<resolve::Route>& routes = side.space->matrix().routes;
  Queries queries = side.space->none();
  for (std::size_t route = 0; route < routes.size(); ++route) {
    if (routes[route].body.exists() && routes[route].installs_all(components)) queries |= side.space->of_route(route);
  }
  queries -= side.space->of(side.refused);
  return side.examined ? queries & side.space->of(*side.examined) : queries;
}

struct Recorded {
  baseline::Entry entry;
  Strings components;
  Queries wanted;
};

std::vector<Recorded> distinct_faults(const std::string& check, const Findings& faults, const Side& side) {
  std::vector<Recorded> distinct;
  std::map<std::tuple<baseline::Identity, std::string, Severity>, std::size_t> positions;
  for (const Finding& fault : faults) {
    if (fault.severity == Severity::note || codes::kind_of(fault.code) != codes::Kind::fault) continue;
    const baseline::Entry entry{check, baseline::identity_of(fault, side.paths), fault.severity, {}, fault.cause};
    const auto [position, is_new] =
        positions.try_emplace({entry.identity, entry.cause, entry.severity}, distinct.size());
    if (is_new || fault.subject.empty()) {
      distinct.push_back({entry, reach::components_of(fault), side.space->of(recipes_with(fault, side))});
    } else {
      distinct[position->second].wanted |= side.space->of(recipes_with(fault, side));
    }
  }
  return distinct;
}

}  // namespace

baseline::Baseline entries_for(const std::string& check, const Findings& faults, const Side& side,
                               const baseline::Baseline& stored) {
  const reach::Conditions conditions(*side.space);
  std::multimap<baseline::Identity, const baseline::Entry*> kept;
  for (const baseline::Entry& old : stored) {
    if (!old.lacks_reach()) kept.emplace(old.identity, &old);
  }
  std::map<Strings, Queries> examined;
  std::map<std::pair<Queries, Queries>, Value> described;
  baseline::Baseline entries;
  for (const Recorded& fault : distinct_faults(check, faults, side)) {
    if (!examined.contains(fault.components)) examined.emplace(fault.components, examined_with(side, fault.components));
    const Queries sound = examined.at(fault.components) - fault.wanted;
    const auto is_exact = [&](const auto& old) {
      const Queries& picked = conditions.evaluate(old.second->when);
      return old.second->cause == fault.entry.cause && fault.wanted.is_subset_of(picked) && !picked.intersects(sound);
    };
    const auto [first, last] = kept.equal_range(fault.entry.identity);
    if (const auto exact = std::find_if(first, last, is_exact); exact != last) {
      entries.emplace_back(fault.entry).when = exact->second->when;
      continue;
    }
    Value& when = described[{fault.wanted, sound}];
    if (!when.exists()) when = conditions.describe(fault.wanted, sound);
    entries.emplace_back(fault.entry).when = when;
  }
  return entries;
}

}  // namespace aicr::novelty
