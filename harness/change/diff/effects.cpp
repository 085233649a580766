#include "harness/change/diff/effects.h"

#include <algorithm>
#include <map>

#include "harness/recipe/bundle/options.h"
#include "harness/support/expression/rules.h"
#include "harness/support/yaml/reader.h"

namespace aicr::diff {
namespace {

std::multimap<std::string, expression::Rule, std::less<>> read_effects() {
  const Value effects = yaml::read_builtin("harness/change/diff/data/effects.yaml");
  const expression::Language language({"values"});
  std::multimap<std::string, expression::Rule, std::less<>> rules;
  for (const Entry& component : effects.entries()) {
    for (const Value& row : component.value.items()) rules.emplace(component.key, language.rule(row));
  }
  return rules;
}

}  // namespace

std::string_view why_no_effect(std::string_view component, const yaml::Path& path, const Value& values) {
  static const auto effects = read_effects();
  const auto covers = [&](const Value& dotted) {
    const yaml::Path outer = yaml::parse_path(dotted.text());
    return outer.size() <= path.size() && bundle::overlaps(outer, path);
  };
  const auto touches = [&](const Value& dotted) { return bundle::overlaps(yaml::parse_path(dotted.text()), path); };
  expression::Variables variables{{"values", values}};
  for (auto [each, end] = effects.equal_range(component); each != end; ++each) {
    const Value& row = each->second.row;
    if (!expression::holds(each->second.when, variables)) continue;
    if (std::ranges::any_of(row["paths"].items(), covers) && std::ranges::none_of(row["except"].items(), touches))
      return row["says"].text();
  }
  return {};
}

}  // namespace aicr::diff
