#include "harness/report/page_sets.h"

namespace aicr::report {

RecipeSets::RecipeSets(const std::vector<RecipeStanding>& recipes) {
  for (std::size_t position = 0; position < recipes.size(); ++position) positions_[recipes[position].name] = position;
}

std::vector<std::size_t> RecipeSets::positions_of(const Strings& names) const {
  std::vector<std::size_t> positions;
  for (const std::string& name : names) {
    if (const auto found = positions_.find(name); found != positions_.end()) positions.push_back(found->second);
  }
  return positions;
}

RecipeSet RecipeSets::of(const Strings& names) const {
  RecipeSet set = none();
  for (const std::size_t position : positions_of(names)) set.set(position);
  return set;
}

Value RecipeSets::number(const RecipeSet& set) {
  return Value::count(numbers_.try_emplace(set, numbers_.size()).first->second);
}

Value RecipeSets::numbers() const {
  Values numbers;
  for (const auto& [set, number] : numbers_) {
    if (set.any()) numbers.push_back(Value::count(number));
  }
  return Value::list(std::move(numbers));
}

Value RecipeSets::numbers_with(std::size_t recipe) const {
  Values numbers;
  for (const auto& [set, number] : numbers_) {
    if (set[recipe]) numbers.push_back(Value::count(number));
  }
  return Value::list(std::move(numbers));
}

}  // namespace aicr::report
