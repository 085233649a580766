// Which recipes of another tree each query of a tree is compared with.
#pragma once

#include "harness/support/base/memo.h"
#include "harness/verdict/reach/query_space.h"

namespace aicr::reach {

// The queries that take one route now, and one in the other tree.
struct RoutePair {
  std::size_t now;
  std::size_t other;  // `none` if that tree does not know one of their values.
  Queries queries;
};
using RoutePairs = std::vector<const RoutePair*>;

// Safe to use from several threads. Both spaces must outlive it.
class Counterparts {
 public:
  // `refused` are the recipes of the other tree that resolve, but were not bundled or were left out.
  Counterparts(const QuerySpace& now, const QuerySpace& other, const Strings& refused = {});

  const QuerySpace& now() const { return now_; }
  const QuerySpace& other() const { return other_; }
  const std::vector<RoutePair>& pairs() const { return pairs_; }
  bool was_refused(std::size_t other_route) const { return other_route == resolve::none || refused_[other_route]; }

  // For each route of the other tree, the pairs whose queries are compared with it about these components. A query
  // is compared with itself. If that tree refused it or gave it no such component, it is also compared with the nearest
  // named recipes that had them.
  const std::vector<RoutePairs>& by_route(const Strings& components) const;
  // Those that are compared with any of `recipes`, which the other tree names.
  Queries of(const Strings& recipes, const Strings& components) const;

 private:
  std::vector<std::size_t> nearest_routes(const tree::Criteria& query, const Strings& components) const;

  const QuerySpace& now_;
  const QuerySpace& other_;
  std::vector<RoutePair> pairs_;
  std::vector<bool> refused_;
  mutable Memo<std::string, std::vector<RoutePairs>> by_components_;
};

}  // namespace aicr::reach
