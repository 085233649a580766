#include "harness/report/diff_story.h"

#include <algorithm>
#include <set>

#include "harness/report/diff_report.h"
#include "harness/support/base/wording.h"

namespace aicr::report {
namespace {

using diff::Rerouting;

constexpr std::size_t most_story_items = 10;
// Shared among the items of a part.
constexpr std::size_t most_story_details = 20;
constexpr std::size_t most_separate_causes = 4;

void fit_on_a_screen(Items& items, std::size_t most_details) {
  items = cut_short(items, most_story_items);
  const auto detailed = std::ranges::count_if(items, [](const Item& item) { return !item.details.empty(); });
  const std::size_t share = most_details / std::max<std::size_t>(static_cast<std::size_t>(detailed), 1);
  for (Item& item : items) item.details = cut_short(item.details, std::clamp<std::size_t>(share, 1, 8), "");
}

std::string what_befalls(const Rerouting& rerouting) {
  const std::string gained = some_of(rerouting.gained);
  const std::string lost = some_of(rerouting.lost, 4);
  if (rerouting.kind == Rerouting::Kind::stripped) return "no longer applying " + lost;
  if (rerouting.kind == Rerouting::Kind::reworded) return "refused for another reason";
  if (rerouting.kind != Rerouting::Kind::switched || gained.empty()) return rerouting.what;
  return lost.empty() ? "now applying " + gained : fmt::format("now applying {} in place of {}", gained, lost);
}

Item rerouting_item(const Rerouting& rerouting, bool whole) {
  if (rerouting.queries == 0) return {rerouting.what};
  const std::string common = join(rerouting.common.to_flags(), " ");
  Item item{fmt::format("{}{} {}{}", count_of(rerouting.queries, "query"), common.empty() ? "" : " with " + common,
                        whole ? rerouting.what : what_befalls(rerouting),
                        common == rerouting.example ? "" : fmt::format(" (such as {})", rerouting.example))};
  if (!rerouting.recipes.empty()) {
    item.details.push_back(fmt::format("among them {}: {}", count_of(rerouting.recipes.size(), "named recipe"),
                                       some_of(rerouting.recipes, most_unless(whole, 3))));
  }
  // Where only new recipes take over, they are the cause, and are told already.
  if (!rerouting.lines.empty() && (rerouting.kind != Rerouting::Kind::switched || !rerouting.recipes.empty()))
    item.details.push_back("because of " + lines_to_text(rerouting.lines, most_unless(whole, 3)));
  return item;
}

// The components that come and go take a line each way.
Strings differences_of(const diff::NewRecipe& recipe) {
  Strings added;
  Strings left_out;
  Strings lines;
  for (const diff::Change& change : recipe.differences) {
    if (!change.section().empty()) {
      lines.push_back(change_to_text(change));
    } else {
      (change.difference.after.exists() ? added : left_out).emplace_back(change.subject_name());
    }
  }
  if (!left_out.empty()) lines.insert(lines.begin(), "it leaves out " + join(left_out, ", "));
  if (!added.empty()) lines.insert(lines.begin(), "it adds " + join(added, ", "));
  return lines;
}

// A difference that an earlier recipe has too is not spelt out again.
Item new_recipe_item(const diff::NewRecipe& recipe, std::set<std::string>& told) {
  const std::string name = fmt::format("New: {}", recipe.name);
  if (recipe.sibling.empty()) return {name};
  if (recipe.differences.empty()) return {fmt::format("{}, which ships the same as {}", name, recipe.sibling)};
  Item item;
  std::size_t repeated = 0;
  for (const std::string& text : differences_of(recipe)) {
    if (told.insert(text).second) {
      item.details.push_back(text);
    } else {
      ++repeated;
    }
  }
  item.text = fmt::format("{}, like {} but for", name, recipe.sibling);
  if (repeated > 0) item.text += fmt::format(" {} told above", count_of(repeated, "difference"));
  if (!item.details.empty()) item.text += repeated > 0 ? ", and:" : ":";
  return item;
}

std::string pin_field(const diff::ComponentMove& move, std::string_view field) {
  const std::string& old = move.before[field].text();
  const std::string& now = move.after[field].text();
  if (!move.before.exists() || !move.after.exists() || old == now) return now.empty() ? old : now;
  return fmt::format("{} -> {}", old.empty() ? "none" : old, now.empty() ? "none" : now);
}

Item component_item(const diff::ComponentMove& move, bool whole) {
  Strings fields;
  for (const char* field : {"chart", "version", "source"}) {
    if (const std::string text = pin_field(move, field); !text.empty())
      fields.push_back(fmt::format("{} {}", field, text));
  }
  std::string state = move.before.exists() ? "" : " is new";
  if (!move.after.exists()) state = " is removed";
  Item item{fmt::format("{}{}: {}", move.name, state, fields.empty() ? "manifests only" : join(fields, ", "))};
  const bool is_unused = move.after.exists() && move.named.empty();
  if (is_unused)
    item.text += move.before.exists() ? "; no named recipe uses this version" : "; no named recipe uses it yet";
  if (!move.named.empty()) item.text += "; in " + count_of(move.named.size(), "named recipe");
  if (is_unused && !move.lines.empty()) item.text += fmt::format(" ({})", lines_to_text(move.lines, 1));
  Strings images;
  if (!move.images.empty()) images.push_back(some_of(move.images, most_unless(whole, 4)));
  if (!move.images_missing.empty()) images.push_back(move.images_missing);
  if (!images.empty()) item.details.push_back("images: " + join(images, "; "));
  return item;
}

std::string numbers_in(const diff::CitedLines& of_file, std::size_t most) {
  Strings numbers;
  for (const diff::CitedLine& line : of_file) numbers.push_back(std::to_string(line.where.line));
  const Location& first = of_file.front().where;
  if (first.line == 0) return std::string(first.file());
  return fmt::format("{}:{}{}", first.file(), some_of(numbers, most), of_file.front().removed ? " (removed)" : "");
}

}  // namespace

std::string lines_to_text(const diff::CitedLines& lines, std::size_t most_files) {
  std::vector<diff::CitedLines> by_file;
  for (const diff::CitedLine& line : lines) {
    const bool goes_on = !by_file.empty() && by_file.back().front().where.file() == line.where.file() &&
                         by_file.back().front().removed == line.removed;
    if (!goes_on) by_file.emplace_back();
    by_file.back().push_back(line);
  }
  Strings places;
  for (const diff::CitedLines& of_file : by_file)
    places.push_back(numbers_in(of_file, std::max<std::size_t>(most_files, 4)));
  if (places.size() <= most_files) return join(places, ", ");
  const std::size_t rest = places.size() - most_files;
  places.resize(most_files);
  return fmt::format("{} and {}", join(places, ", "), count_of(rest, "more file"));
}

Items recipe_items(const diff::Diff& diff, bool whole) {
  Items items;
  Items lesser;
  std::vector<Rerouting> reroutings = whole ? diff.reroutings : diff::fold_reroutings(diff.reroutings);
  std::ranges::stable_sort(reroutings, {}, &Rerouting::kind);
  for (const Rerouting& rerouting : reroutings) {
    if (rerouting.kind == Rerouting::Kind::recipes) continue;
    const bool is_only_new_recipes = rerouting.kind == Rerouting::Kind::switched && rerouting.lost.empty() &&
                                     rerouting.recipes.empty() && rerouting.queries == 1 && diff.gained.size() == 1;
    if (is_only_new_recipes && !whole) continue;
    (rerouting.kind <= Rerouting::Kind::stripped ? items : lesser).push_back(rerouting_item(rerouting, whole));
  }
  if (!diff.lost.empty()) {
    items.insert(items.begin(), {fmt::format("{} lost: {}", count_of(diff.lost.size(), "named recipe"),
                                             some_of(diff.lost, most_unless(whole, most_story_items)))});
  }
  Strings renamed;
  Items gained;
  std::set<std::string> told;
  for (const diff::NewRecipe& recipe : diff.gained) {
    if (whole) told.clear();
    if (recipe.is_renamed) renamed.push_back(fmt::format("{} -> {}", recipe.sibling, recipe.name));
    if (!recipe.is_renamed) gained.push_back(new_recipe_item(recipe, told));
  }
  if (!whole) fit_on_a_screen(gained, most_story_details);
  if (!renamed.empty()) items.push_back({"Renamed, and shipping the same: " + some_of(renamed, most_unless(whole, 6))});
  append(items, gained);
  append(items, lesser);
  return items;
}

Document recipes_part(const diff::Diff& diff, bool whole) {
  return Document().section("Recipes", Document().list(recipe_items(diff, whole)));
}

Document components_part(const diff::Diff& diff, bool whole) {
  Items items;
  for (const diff::ComponentMove& move : diff.components) items.push_back(component_item(move, whole));
  if (!whole) fit_on_a_screen(items, most_story_details);
  return Document().section("Components", Document().list(items));
}

Document other_edits_part(const diff::Diff& diff, bool whole) {
  static const std::map<diff::OtherEdit::Kind, std::string> words{
      {diff::OtherEdit::Kind::changed, "Edited"},
      {diff::OtherEdit::Kind::added, "Added"},
      {diff::OtherEdit::Kind::removed, "Removed"},
      {diff::OtherEdit::Kind::comments, "Only comments or layout"}};
  // Files with the same edit are told together.
  std::map<std::pair<diff::OtherEdit::Kind, Strings>, Strings> names_by_edit;
  for (const diff::OtherEdit& edit : diff.other_edits) {
    Strings details;
    for (const yaml::Difference& difference : edit.differences) details.push_back(difference_to_text(difference));
    names_by_edit[{edit.kind, details}].push_back(edit.name);
  }
  Items items;
  for (const auto& [edit, names] : names_by_edit)
    items.push_back({fmt::format("{}: {}", words.at(edit.first), some_of(names, most_unless(whole, 3))), edit.second});
  if (!whole) fit_on_a_screen(items, diff.empty() ? most_story_details : most_story_details / 4);
  return Document().section("Other edited files", Document().list(items));
}

std::vector<diff::Cause> causes_to_tell(const diff::Diff& diff, bool whole) {
  if (whole || diff.causes.size() <= most_separate_causes) return diff.causes;
  std::vector<diff::Cause> causes;
  std::map<std::tuple<std::string, std::string, Strings, std::size_t, Strings, bool>, std::size_t> positions;
  for (const diff::Cause& cause : diff.causes) {
    const diff::Change& lead = cause.changes.front();
    const auto [slot, fresh] = positions.try_emplace({lead.subject, std::string(lead.section()), cause.reach.named,
                                                      cause.reach.queries, cause.reach.scenarios, cause.exact},
                                                     causes.size());
    if (fresh) {
      causes.push_back(cause);
      continue;
    }
    append(causes[slot->second].lines, cause.lines);
    append(causes[slot->second].changes, cause.changes);
  }
  for (diff::Cause& cause : causes) diff::sort_lines(cause.lines);
  return causes;
}

}  // namespace aicr::report
