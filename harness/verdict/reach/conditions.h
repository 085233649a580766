// Names a set of queries by their criteria, as in [{service: [aks], intent: {not: [training]}}].
//
// A condition holds if any of its terms does. It names no overlay, so a new or a renamed one does not move it.
#pragma once

#include "harness/support/base/memo.h"
#include "harness/verdict/reach/query_space.h"

namespace aicr::reach {

constexpr std::string_view always = "always";

// Throws Error, with `code`, unless it is a condition.
void require_condition(const Value& written, Code code);

class Conditions {
 public:
  explicit Conditions(const QuerySpace& space);

  // With the tree itself.
  const Queries& evaluate(const Value& condition) const;
  // A short one that picks all of `wanted` and none of `unwanted`. What all of `wanted` ask for stays in it.
  Value describe(const Queries& wanted, const Queries& unwanted) const;

 private:
  struct Axis {
    std::string name;
    Strings values;
    std::vector<Queries> queries;  // For each value.
  };
  // For each axis, which of its values are picked.
  using Term = std::vector<boost::dynamic_bitset<>>;

  Queries picked_by(const Term& term) const;
  Queries picked_by_terms(const Value& terms) const;
  Term term_around(std::size_t seed, const Queries& wanted, const Queries& unwanted) const;
  Value to_value(const Term& term) const;

  const QuerySpace& space_;
  std::vector<Axis> axes_;
  mutable Memo<Value, Queries, yaml::DataHash> evaluated_;
};

}  // namespace aicr::reach
