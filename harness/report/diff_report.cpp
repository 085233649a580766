#include "harness/report/diff_report.h"

#include <set>

#include "harness/report/diff_story.h"
#include "harness/report/diff_title.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/writer.h"

namespace aicr::report {
namespace {

using diff::Cause;
using diff::Change;
using Kind = yaml::Difference::Kind;

constexpr std::size_t most_lines = 6;
constexpr std::size_t most_causes = 8;
constexpr std::size_t most_brief_causes = 15;
constexpr std::size_t widest_value = 90;

bool changes_long_text(const yaml::Difference& difference) {
  return difference.before.is_string() && difference.after.is_string() &&
         contains(difference.before.text() + difference.after.text(), "\n");
}

// Long values are shown from a little before the place where they part.
std::pair<std::string, std::string> contrast(const Value& before, const Value& after) {
  std::string old = yaml::to_inline(before);
  std::string now = yaml::to_inline(after);
  const auto common =
      static_cast<std::size_t>(std::mismatch(old.begin(), old.end(), now.begin(), now.end()).first - old.begin());
  if (common > widest_value - 20) {
    old.replace(0, common - 20, "...");
    now.replace(0, common - 20, "...");
  }
  return {shorten(old, widest_value), shorten(now, widest_value)};
}

std::string first_lines(const Strings& lines, std::size_t most, std::string_view prefix) {
  std::string text;
  for (const std::string& line : cut_short(lines, most)) text += indent(line, prefix) + "\n";
  return text;
}

// A map of values that is too long for a line is told by its scalars.
Strings leaves_of(const Change& change) {
  const yaml::Difference& difference = change.difference;
  const Value& value = difference.after.or_else(difference.before);
  if (change.section() != "values" || difference.kind == Kind::changed || !value.is_map() ||
      yaml::to_inline(value).size() <= widest_value)
    return {};
  Strings leaves;
  yaml::walk(value, [&](const yaml::Path& path, const Value& leaf) {
    if (leaf.size() == 0)
      leaves.push_back(fmt::format("{}: {}", yaml::format_path(path), shorten(yaml::to_inline(leaf), widest_value)));
  });
  return leaves;
}

std::string change_with_details(const Change& change, const Cause& cause, bool whole) {
  const yaml::Difference& difference = change.difference;
  std::string text = change_in_cause(change, cause);
  if (const Strings details = details_of(change); !details.empty()) {
    text += "\n" + first_lines(details, most_unless(whole, most_lines), "  ");
  } else if (const Value& value = difference.after.or_else(difference.before);
             whole && value.size() > 0 && yaml::to_inline(value).size() > widest_value) {
    text += "\n" + indent(yaml::to_yaml(value), "  ");
  }
  return std::string(without_suffix(text, "\n"));
}

Value reach_to_value(const diff::Reach& reach) {
  return Value::map({{"namedRecipes", Value::strings(reach.named)},
                     {"recipes", Value::count(reach.recipes)},
                     {"queries", Value::count(reach.queries)},
                     {"onlyInScenarios", Value::strings(reach.scenarios).or_absent()},
                     {"noEffectIn", Value::strings(reach.unaffected).or_absent()}});
}

Value change_to_value(const Change& change) {
  const yaml::Difference& difference = change.difference;
  return Value::map({{"subject", change.subject_name()},
                     {"path", difference.path},
                     {"kind", name_of(difference.kind)},
                     {"old", difference.before},
                     {"new", difference.after}});
}

Value lines_to_value(const diff::CitedLines& lines) {
  Values list;
  for (const diff::CitedLine& line : lines) {
    list.push_back(Value::map({{"file", line.where.file()},
                               {"line", Value::count(line.where.line)},
                               {"removed", line.removed ? Value::boolean(true) : Value()}}));
  }
  return Value::list(std::move(list));
}

Value new_recipe_to_value(const diff::NewRecipe& recipe) {
  Values differences;
  for (const Change& change : recipe.differences) differences.push_back(change_to_value(change));
  return Value::map({{"name", recipe.name},
                     {recipe.is_renamed ? "renamedFrom" : "sibling", Value(recipe.sibling).or_absent()},
                     {"differences", Value::list(std::move(differences))}});
}

Value move_to_value(const diff::ComponentMove& move) {
  return Value::map({{"name", move.name},
                     {"old", move.before},
                     {"new", move.after},
                     {"lines", lines_to_value(move.lines)},
                     {"namedRecipes", Value::strings(move.named)},
                     {"images", Value::strings(move.images)},
                     {"imagesMissing", Value(move.images_missing).or_absent()}});
}

std::string rerouting_to_text(const diff::Rerouting& rerouting) {
  if (rerouting.queries == 0) return rerouting.what;
  return fmt::format("{} {} (such as {})", count_of(rerouting.queries, "query"), rerouting.what, rerouting.example);
}

std::string place_to_text(const diff::CitedLine& line, bool exact) {
  if (!exact) return "a line that is gone, near " + line.where.str();
  const std::string_view source = trim(line.where.line_text());
  return fmt::format("{}{}{}{}", line.where.str(), line.removed ? " (removed)" : "", source.empty() ? "" : ": ",
                     shorten(source, 70));
}

std::string causes_to_text(const std::vector<Cause>& causes, bool whole) {
  Strings blocks;
  if (whole || causes.size() <= most_causes) {
    for (const Cause& cause : causes) blocks.push_back(cause_to_text(cause, whole));
    return join(blocks, "\n");
  }
  for (const Cause& cause : causes) blocks.push_back(cause_in_brief(cause));
  return "What changes\n" + first_lines(blocks, most_brief_causes, "    ");
}

// A lone change tells its own story, with its line.
bool needs_title(const diff::Diff& diff) {
  const bool has_other_news = !diff.reroutings.empty() || !diff.components.empty();
  return has_other_news || diff.causes.size() > 1 || (diff.causes.empty() && !diff.other_edits.empty());
}

}  // namespace

std::string reach_to_text(const diff::Reach& reach) {
  const std::string why = join(reach.why_unaffected, " or ");
  if (reach.queries == 0)
    return why.empty() ? "no deployed recipe: the component is disabled there"
                       : "no recipe, since those that get it " + why;
  std::string text = fmt::format("{} ({} distinct, {})", count_of(reach.named.size(), "named recipe"), reach.recipes,
                                 count_of(reach.queries, "query"));
  if (!reach.scenarios.empty()) text += " in the scenario " + join(reach.scenarios, ", ");
  if (!reach.named.empty()) text += ": " + some_of(reach.named, 2);
  if (!reach.unaffected.empty()) text += fmt::format("; no effect in {} that {}", reach.unaffected.size(), why);
  return text;
}

std::string difference_to_text(const yaml::Difference& difference) {
  const std::string& place = difference.path;
  if (changes_long_text(difference)) return place + ": the text changed";
  if (difference.kind == Kind::reordered)
    return fmt::format("{}: moved {}", place, some_of(difference.after.item_texts(), 4));
  if (difference.kind != Kind::changed) {
    const Value& value = difference.after.or_else(difference.before);
    const std::string written = yaml::to_inline(value);
    // The path names such an item, and its first words would only do so again.
    if (written.size() > widest_value && value["name"].exists() && place.ends_with(']'))
      return fmt::format("{}: {}", place, name_of(difference.kind));
    return fmt::format("{}: {} {}", place, name_of(difference.kind), shorten(written, widest_value));
  }
  const auto [old, now] = contrast(difference.before, difference.after);
  const bool retyped = difference.before.kind() != difference.after.kind() &&
                       !(difference.before.is_number() && difference.after.is_number());
  return fmt::format("{}: {} -> {}{}", place, old, now,
                     retyped ? fmt::format(" (now {})", describe(difference.after.kind())) : "");
}

Strings details_of(const Change& change) {
  const yaml::Difference& difference = change.difference;
  if (!changes_long_text(difference)) return leaves_of(change);
  return yaml::diff_lines(split(difference.before.text(), '\n'), split(difference.after.text(), '\n'));
}

std::string change_to_text(const Change& change) {
  if (change.difference.path.empty())
    return fmt::format("{} is {}", change.subject_name(), name_of(change.difference.kind));
  return fmt::format("{} {}", change.subject_name(), difference_to_text(change.difference));
}

std::string change_in_cause(const Change& change, const Cause& cause) {
  return change_to_text(change) +
         (change.reach.queries == cause.reach.queries ? "" : fmt::format("  ({} named)", change.reach.named.size()));
}

std::vector<const Change*> shown_changes(const Cause& cause) {
  std::vector<const Change*> shown;
  for (const Change& change : cause.changes) {
    if (change.role != Change::Role::echo || cause.changes.front().role == Change::Role::echo) shown.push_back(&change);
  }
  return shown;
}

std::string cause_to_text(const Cause& cause, bool whole) {
  const std::size_t most_places = most_unless(whole, 3);
  Strings places;
  for (const diff::CitedLine& line : cause.lines) places.push_back(place_to_text(line, cause.exact));
  const std::string text = places.empty() ? "(no one line of the tree)\n" : first_lines(places, most_places, "");
  Strings changes;
  for (const Change* change : shown_changes(cause)) changes.push_back(change_with_details(*change, cause, whole));
  return text + first_lines(changes, most_unless(whole, most_lines), "    ") +
         fmt::format("    reaches {}\n", reach_to_text(cause.reach));
}

std::string cause_in_brief(const Cause& cause) {
  const std::vector<const Change*> shown = shown_changes(cause);
  Change first = *shown.front();
  // The end of a long path says most, and its values must have room.
  constexpr std::size_t longest_path = 60;
  std::string& path = first.difference.path;
  if (path.size() > longest_path && path.find('.', path.size() - longest_path) != std::string::npos)
    path.replace(0, path.find('.', path.size() - longest_path), "..");
  std::string text = shorten(change_to_text(first), 130);
  if (shown.size() > 1) text += fmt::format(", and {} more", with_commas(shown.size() - 1));
  const std::string place = cause.lines.empty() || !cause.exact ? "" : lines_to_text({cause.lines.front()}, 1) + "; ";
  return fmt::format("{} ({}{})", text, place, count_of(cause.reach.named.size(), "named recipe"));
}

std::string reroutings_to_text(const diff::Diff& diff, bool whole) { return recipes_part(diff, whole).to_text(); }

std::string diff_to_text(const diff::Diff& diff, bool whole) {
  Strings blocks{needs_title(diff) ? diff_title(diff) + "\n" : "", reroutings_to_text(diff, whole),
                 components_part(diff, whole).to_text(), causes_to_text(causes_to_tell(diff, whole), whole),
                 other_edits_part(diff, whole).to_text()};
  std::erase(blocks, "");
  return join(blocks, "\n");
}

std::string diff_summary(const diff::Diff& diff) {
  std::set<std::string> named(diff.lost.begin(), diff.lost.end());
  for (const Cause& cause : diff.causes) named.insert(cause.reach.named.begin(), cause.reach.named.end());
  for (const diff::Rerouting& rerouting : diff.reroutings)
    named.insert(rerouting.recipes.begin(), rerouting.recipes.end());
  for (const diff::NewRecipe& recipe : diff.gained) named.insert(recipe.name);
  return fmt::format("{}, reaching {}", count_of(diff.causes.size() + (diff.reroutings.empty() ? 0 : 1), "change"),
                     count_of(named.size(), "named recipe"));
}

Findings diff_to_findings(const diff::Diff& diff, Code code, Severity severity) {
  Findings findings;
  for (const diff::Rerouting& rerouting : diff.reroutings)
    findings.push_back({code, severity, {}, rerouting_to_text(rerouting)});
  for (const Cause& cause : diff.causes) {
    Strings changes;
    for (const Change* change : shown_changes(cause)) changes.push_back(change_to_text(*change));
    findings.push_back({code, severity, cause.lines.empty() ? Location() : cause.lines.front().where,
                        fmt::format("{}; reaches {}", some_of(changes, most_lines), reach_to_text(cause.reach)),
                        cause.reach.named});
  }
  return findings;
}

Entries diff_to_fields(const diff::Diff& diff) {
  Values reroutings;
  for (const diff::Rerouting& rerouting : diff.reroutings) {
    reroutings.push_back(Value::map({{"what", rerouting.what},
                                     {"queries", Value::count(rerouting.queries)},
                                     {"example", Value(rerouting.example).or_absent()}}));
  }
  Values causes;
  for (const Cause& cause : diff.causes) {
    Values changes;
    for (const Change* change : shown_changes(cause))
      changes.push_back(change_to_value(*change).with("reach", reach_to_value(change->reach)));
    causes.push_back(Value::map({{"lines", lines_to_value(cause.lines)},
                                 {"changes", Value::list(std::move(changes))},
                                 {"reach", reach_to_value(cause.reach)}}));
  }
  Values gained;
  for (const diff::NewRecipe& recipe : diff.gained) gained.push_back(new_recipe_to_value(recipe));
  Values components;
  for (const diff::ComponentMove& move : diff.components) components.push_back(move_to_value(move));
  return {{"causes", Value::list(std::move(causes))},
          {"reroutings", Value::list(std::move(reroutings))},
          {"recipesGained", Value::list(std::move(gained))},
          {"recipesLost", Value::strings(diff.lost)},
          {"components", Value::list(std::move(components))}};
}

}  // namespace aicr::report
