// The queries of one tree as sets, which is what a finding belongs to.
#pragma once

#include <boost/dynamic_bitset.hpp>

#include "harness/recipe/resolve/matrix.h"

namespace aicr::reach {

// By their numbers. One more member stands for the tree itself: it is the reach of a finding that is in no recipe.
using Queries = boost::dynamic_bitset<>;

class QuerySpace {
 public:
  // That of a tree which does not load. It has no query.
  static const QuerySpace& empty();

  // `matrix` must outlive it.
  explicit QuerySpace(const resolve::Matrix& matrix);

  const resolve::Matrix& matrix() const { return matrix_; }
  bool has_queries() const { return !matrix_.routes.empty(); }

  Queries none() const { return Queries(matrix_.route_of_query.size() + 1); }
  Queries all() const { return ~none(); }
  Queries tree_itself() const { return none().set(matrix_.route_of_query.size()); }
  const Queries& of_route(std::size_t route) const { return of_routes_[route]; }

  // These three take a finding's `recipes`.
  std::vector<std::size_t> routes_of(const Strings& recipes) const;
  Queries of(const Strings& recipes) const;
  Strings recipes_among(const Strings& recipes, const Queries& queries) const;

  // With the recipes that no overlay names, and that apply all the overlays of one of these. One that descends
  // from no named recipe goes with the most of them.
  Strings with_heirs(Strings recipes) const;

  // The one that states least. `queries` must hold one.
  std::size_t plainest_of(const Queries& queries) const;

 private:
  const resolve::Matrix& matrix_;
  std::vector<Queries> of_routes_;
};

// Its own and the others that it is between, sorted.
Strings components_of(const Finding& finding);

}  // namespace aicr::reach
