#include "harness/verdict/reach/conditions.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/support/base/wording.h"

namespace aicr::reach {
namespace {

Strings axis_names() {
  Strings names(tree::dimension_names.begin(), tree::dimension_names.end());
  append(names, {"nodes", "profile"});
  return names;
}

// In the order of `axis_names`.
std::vector<Strings> axis_values(const resolve::Axes& axes) {
  std::vector<Strings> values(axes.values.begin(), axes.values.end());
  Strings& nodes = values.emplace_back();
  for (const std::int64_t count : axes.nodes) nodes.push_back(count == 0 ? "any" : std::to_string(count));
  Strings& profiles = values.emplace_back(axes.profiles);
  profiles.front() = tree::any;
  return values;
}

bool allows(const Value& written, const std::string& value) {
  if (written.is_map()) return !has(written["not"].item_texts(), value);
  return !written.exists() || has(written.item_texts(), value);
}

}  // namespace

void require_condition(const Value& written, Code code) {
  const auto refuse = [&](const Location& where) {
    fail(code, where, "this is no condition; write `always`, or terms such as [{service: [aks], os: {not: [cos]}}]");
  };
  if (written.text() != always && !written.is_list()) refuse(written.where());
  for (const Value& term : written.items()) {
    if (!term.is_map()) refuse(term.where());
    for (const Entry& field : term.entries()) {
      if (!has(axis_names(), field.key))
        fail(code, field.where, fmt::format("'{}' is no criterion; {}", field.key, suggest(field.key, axis_names())));
      const Value& values = field.value.keys() == Strings{"not"} ? field.value["not"] : field.value;
      if (!values.is_list() || !std::ranges::all_of(values.items(), &Value::is_scalar)) refuse(field.where);
    }
  }
}

Conditions::Conditions(const QuerySpace& space) : space_(space) {
  const Strings names = axis_names();
  for (Strings& values : axis_values(space.matrix().axes)) {
    std::vector<Queries> queries(values.size(), space.none());
    axes_.push_back({names[axes_.size()], std::move(values), std::move(queries)});
  }
  for (std::size_t query = 0; query < space.matrix().route_of_query.size(); ++query) {
    const resolve::Axes::Positions positions = space.matrix().axes.positions_of(query);
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) axes_[axis].queries[positions.at(axis)].set(query);
  }
}

Queries Conditions::picked_by(const Term& term) const {
  Queries picked = ~space_.tree_itself();
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    for (std::size_t value = 0; value < term[axis].size(); ++value) {
      if (!term[axis][value]) picked -= axes_[axis].queries[value];
    }
  }
  return picked;
}

const Queries& Conditions::evaluate(const Value& condition) const {
  return evaluated_.get(condition,
                        [&] { return condition.text() == always ? space_.all() : picked_by_terms(condition); });
}

Queries Conditions::picked_by_terms(const Value& terms) const {
  Queries picked = space_.tree_itself();
  for (const Value& written : terms.items()) {
    Term term;
    for (const Axis& axis : axes_) {
      term.emplace_back();
      for (const std::string& value : axis.values) term.back().push_back(allows(written[axis.name], value));
    }
    picked |= picked_by(term);
  }
  return picked;
}

// From the seed alone it opens whole axes, the service last, and then takes in single values.
Conditions::Term Conditions::term_around(std::size_t seed, const Queries& wanted, const Queries& unwanted) const {
  const resolve::Axes::Positions positions = space_.matrix().axes.positions_of(seed);
  Term term;
  for (const Axis& axis : axes_) term.push_back(Term::value_type(axis.values.size()).set(positions.at(term.size())));
  const auto widen = [&](std::size_t axis, const Term::value_type& values, bool must_gain) {
    Term wider = term;
    wider[axis] |= values;
    const Queries picked = picked_by(wider);
    if (!picked.intersects(unwanted) && (!must_gain || (picked - picked_by(term)).intersects(wanted))) term = wider;
  };
  for (std::size_t axis = axes_.size(); axis-- > 0;) {
    const std::size_t own = positions.at(axis);
    const bool all_ask_for_it = axes_[axis].values[own] != tree::any && wanted.is_subset_of(axes_[axis].queries[own]);
    if (!all_ask_for_it) widen(axis, ~term[axis], false);
  }
  for (std::size_t axis = axes_.size(); axis-- > 0;) {
    for (std::size_t value = 0; value < term[axis].size(); ++value) {
      if (!term[axis][value]) widen(axis, Term::value_type(term[axis].size()).set(value), true);
    }
  }
  return term;
}

Value Conditions::to_value(const Term& term) const {
  Entries fields;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    Strings picked;
    Strings others;
    for (std::size_t value = 0; value < term[axis].size(); ++value)
      (term[axis][value] ? picked : others).push_back(axes_[axis].values[value]);
    if (others.empty()) continue;
    // A value that is yet to come starts out as `any` does.
    const bool is_open = has(picked, tree::any);
    fields.push_back(
        {axes_[axis].name, is_open ? Value::map({{"not", Value::strings(others)}}) : Value::strings(picked)});
  }
  return Value::map(std::move(fields));
}

Value Conditions::describe(const Queries& wanted, const Queries& unwanted) const {
  const Queries in_recipes = wanted - space_.tree_itself();
  Values terms;
  for (Queries left = in_recipes; left.any();) {
    const Term term = term_around(space_.plainest_of(left), in_recipes, unwanted);
    left -= picked_by(term);
    terms.push_back(to_value(term));
    if (terms.back().size() == 0) return always;
  }
  return Value::list(std::move(terms));
}

}  // namespace aicr::reach
