#include "harness/versions/pins/keepers.h"

#include <algorithm>

namespace aicr::pins {
namespace {

Value raised(const Value& facts, const Raise& raise) {
  Value after = facts;
  for (const char* part : {"pins", "values"}) {
    yaml::walk(facts[part][raise.component], [&](const yaml::Path& below, const Value& old) {
      if (!old.is_scalar() || !contains(old.spelling(), raise.from.text) || !raise.from.is_set_at(old.where())) return;
      yaml::Path path{part, raise.component};
      append(path, below);
      const bool is_in_list = !yaml::get_path(facts, path).exists();
      if (is_in_list) return;
      after = yaml::set_path(after, path, Value(replace_all(old.spelling(), raise.from.text, raise.to), old.where()));
    });
  }
  return after;
}

bool has_same_breach(const Findings& findings, const Finding& breach) {
  return std::ranges::any_of(findings, [&](const Finding& other) { return other.subject == breach.subject; });
}

}  // namespace

RuleTrial::RuleTrial(const Survey& survey) : rules_(survey.catalog) {
  if (!is_folder(rules::folder_of(survey.catalog.tree->paths()))) return;
  std::map<const resolve::Route*, Entries> values;
  for (const Use& use : survey.uses) {
    for (const resolve::Route* route : use.routes) values[route].push_back({use.component(), use.values});
  }
  for (auto& [route, of_components] : values) {
    const Value facts = rules::facts_of(*route, Value::map(std::move(of_components)));
    recipes_.push_back({facts, rules_.apply(facts)});
  }
}

std::optional<Finding> RuleTrial::objection(const Raise& raise, const std::vector<Raise>& others) const {
  for (const Recipe& recipe : recipes_) {
    const Value alone = raised(recipe.facts, raise);
    if (alone.same_node(recipe.facts)) continue;
    for (const Finding& breach : rules_.apply(alone)) {
      if (breach.severity == Severity::note || has_same_breach(recipe.broken, breach)) continue;
      Value together = alone;
      for (const Raise& other : others) {
        const bool is_itself = other.component == raise.component && other.from.text == raise.from.text &&
                               other.from.is_set_at(raise.from.places.front().where());
        if (!is_itself) together = raised(together, other);
      }
      if (has_same_breach(rules_.apply(together), breach)) return breach;
    }
  }
  return std::nullopt;
}

std::string Keepers::keeper_of(const std::string& component, const yaml::Path& path, const Value& written,
                               const std::string& wanted) const {
  const Survey& survey = survey_.get([&] { return Survey(workspace_, Survey::Faults::become_gaps); });
  const Pin pin = value_pin(survey, component, join(path, "."));
  for (const Version& version : pin.versions) {
    if (!version.is_set_at(written.where())) continue;
    if (const auto& hold = version.hold)
      return fmt::format("the hold at {} keeps it: {}", hold->where.str(), without_suffix(hold->reason, "."));
    const RuleTrial& trial = trial_.get([&] { return RuleTrial(survey); });
    if (const std::optional<Finding> breach = trial.objection({component, version, wanted}))
      return "a rule keeps it: " + breach->message;
  }
  return "";
}

}  // namespace aicr::pins
