// The page tells each thing once, with the set of recipes that have it. A recipe's view shows the sets that it is in.
#pragma once

#include <map>
#include <unordered_map>

#include <boost/dynamic_bitset.hpp>

#include "harness/report/qualification.h"

namespace aicr::report {

// By the recipes' positions in the qualification.
using RecipeSet = boost::dynamic_bitset<>;

class RecipeSets {
 public:
  // They must outlive it.
  explicit RecipeSets(const std::vector<RecipeStanding>& recipes);

  RecipeSet none() const { return RecipeSet(positions_.size()); }
  // Leaves out the names that are no recipe's.
  std::vector<std::size_t> positions_of(const Strings& names) const;
  RecipeSet of(const Strings& names) const;

  // Equal sets get one number.
  Value number(const RecipeSet& set);
  // These two give the numbers handed out so far.
  Value numbers() const;
  Value numbers_with(std::size_t recipe) const;

 private:
  std::unordered_map<std::string_view, std::size_t> positions_;
  std::map<RecipeSet, std::size_t> numbers_;
};

}  // namespace aicr::report
