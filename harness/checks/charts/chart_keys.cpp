#include "harness/checks/charts/chart_keys.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <span>

#include "harness/checks/charts/examination.h"
#include "harness/support/base/wording.h"

namespace aicr::charts {
namespace {

using yaml::Path;
using Keys = std::span<const std::string>;

constexpr std::size_t deepest_schema = 50;

Path extended(Path path, const Path& more) {
  append(path, more);
  return path;
}

Path first_keys(const Path& path, std::size_t count) {
  return {path.begin(), path.begin() + static_cast<std::ptrdiff_t>(count)};
}

Strings captures(const std::string& text, const RE2& pattern) {
  Strings found;
  re2::StringPiece rest(text);
  for (std::string capture; RE2::FindAndConsume(&rest, pattern, &capture);) found.push_back(capture);
  return found;
}

std::string without_comments(std::string text) {
  static const RE2 comment(R"((?s)\{\{-?\s*/\*.*?\*/\s*-?\}\})", RE2::Latin1);
  RE2::GlobalReplace(&text, comment, "");
  return text;
}

// The templates that make objects, and the definitions that they lead to. Many charts carry helpers that nothing uses.
Strings texts_in_use(const helm::Content& chart) {
  static const RE2 definition(R"re((\{\{-?\s*define\s+"([^"]+)"))re", RE2::Latin1);
  static const RE2 quoted(R"re("([\w./-]+)")re", RE2::Latin1);
  Strings used;
  std::map<std::string, std::string> definitions;
  for (const helm::TemplateFile& file : chart.templates) {
    if (file.name == "NOTES.txt") continue;
    const std::string text = without_comments(file.text);
    if (!after_last(file.name, '/').starts_with('_')) {
      used.push_back(text);
      continue;
    }
    re2::StringPiece rest(text);
    std::string* body = nullptr;
    const char* start = nullptr;
    re2::StringPiece opening;
    for (std::string name; RE2::FindAndConsume(&rest, definition, &opening, &name); start = rest.data()) {
      if (body != nullptr) body->append(start, opening.data());
      body = &definitions[name];
    }
    if (body != nullptr) body->append(start, text.data() + text.size());
  }
  for (std::size_t i = 0; i < used.size(); ++i) {
    for (const std::string& name : captures(used[i], quoted)) {
      if (auto found = definitions.extract(name)) used.push_back(std::move(found.mapped()));
    }
  }
  return used;
}

void add_prefixes(std::set<std::string>& into, const std::string& dotted) {
  for (std::size_t dot = 0; (dot = dotted.find('.', dot + 1)) != std::string::npos;) into.insert(dotted.substr(0, dot));
  into.insert(dotted);
}

bool schema_has(const Value& root, const Value& schema, Keys keys, std::size_t depth = 0) {
  if (!schema.exists() || depth > deepest_schema) return false;
  if (keys.empty()) return true;
  Values alternatives;
  for (const char* combiner : {"allOf", "anyOf", "oneOf"}) append(alternatives, schema[combiner].items());
  if (const std::string& ref = schema["$ref"].text(); ref.starts_with("#/"))
    alternatives.push_back(yaml::get_path(root, split(ref.substr(2), '/')));
  return schema_has(root, schema["properties"][keys.front()], keys.subspan(1), depth + 1) ||
         std::any_of(alternatives.begin(), alternatives.end(),
                     [&](const Value& other) { return schema_has(root, other, keys, depth + 1); });
}

bool any_schema_has(const helm::Content& chart, Keys keys) {
  return schema_has(chart.schema, chart.schema, keys) ||
         std::any_of(chart.subcharts.begin(), chart.subcharts.end(), [&](const helm::Content& subchart) {
           if (keys.front() == "global") return any_schema_has(subchart, keys);
           return keys.size() > 1 && subchart.key == keys.front() && any_schema_has(subchart, keys.subspan(1));
         });
}

// "useOpenKernelModules" gives use, open, kernel, module.
Strings words_of(std::string_view key) {
  Strings words{""};
  for (std::size_t i = 0; i < key.size(); ++i) {
    const bool hump = i > 0 && key[i] >= 'A' && key[i] <= 'Z' && key[i - 1] >= 'a' && key[i - 1] <= 'z';
    if (hump || !is_alnum(key[i])) words.emplace_back();
    if (is_alnum(key[i])) words.back() += key[i];
  }
  for (std::string& word : words) word = std::string(without_suffix(lower(word), "s"));
  std::erase(words, "");
  return words;
}

// How alike two keys are, from 0 for unlike to 4 for a slip of the hand.
int likeness(const std::string& ours, const std::string& theirs) {
  if (lower(ours) == lower(theirs) || !nearest(ours, {theirs}).empty()) return 4;
  if (is_switch(ours) || is_switch(theirs)) return is_switch(ours) && is_switch(theirs) ? 3 : 0;
  const Strings a = words_of(ours);
  const Strings b = words_of(theirs);
  const auto shared = static_cast<std::size_t>(
      std::count_if(a.begin(), a.end(), [&](const std::string& word) { return has(b, word); }));
  if (shared > 0 && shared == std::min(a.size(), b.size()) && std::max(a.size(), b.size()) == shared + 1) return 2;
  return shared >= 2 ? 1 : 0;
}

// One key of the path is misspelt or renamed, or the path has gained or lost levels.
int closeness(const Path& ours, const Path& theirs) {
  const auto [a, b] = std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end());
  if (a == ours.end() || b == theirs.end()) return 0;
  if (std::equal(a + 1, ours.end(), b + 1, theirs.end())) return 10 * likeness(*a, *b);
  const Path& longer = ours.size() > theirs.size() ? ours : theirs;
  const Path& shorter = ours.size() > theirs.size() ? theirs : ours;
  if (ours.size() == theirs.size() || ours.back() != theirs.back() || (is_switch(ours.back()) && a + 1 >= ours.end()))
    return 0;
  auto next = shorter.begin();
  for (const std::string& key : longer) next += next != shorter.end() && *next == key ? 1 : 0;
  // A top-level key could go under any block, so only a block that both paths share says that it moved.
  if (next != shorter.end() || (shorter.size() == 1 && (is_switch(ours.back()) || longer.size() > 2))) return 0;
  return (shorter.size() == 1 ? 6 : 36) - static_cast<int>(longer.size() - shorter.size());
}

}  // namespace

bool is_switch(const std::string& key) {
  static const Strings names = facts()["switches"].item_texts();
  return has(names, key);
}

bool starts_with(const Path& path, const Path& prefix) {
  return path.size() >= prefix.size() && std::equal(prefix.begin(), prefix.end(), path.begin());
}

Paths leaves_of(const Value& values, const Paths& whole) {
  Paths leaves;
  const std::function<void(const Value&, const Path&)> descend = [&](const Value& map, const Path& above) {
    for (const Entry& entry : map.entries()) {
      const Path path = extended(above, {entry.key});
      if (entry.value.entries().empty() || std::find(whole.begin(), whole.end(), path) != whole.end()) {
        leaves.push_back(path);
      } else {
        descend(entry.value, path);
      }
    }
  };
  descend(values, {});
  return leaves;
}

Path likeliest(const Path& path, const Paths& candidates) {
  int best = 0;
  Paths winners;
  for (const Path& candidate : candidates) {
    const int score = closeness(path, candidate);
    if (score > best) winners.clear();
    best = std::max(best, score);
    if (score == best && score > 0) winners.push_back(candidate);
  }
  // A guess among equals would mislead.
  return winners.size() == 1 ? winners.front() : Path{};
}

ChartKeys::ChartKeys(helm::Content chart, const std::vector<SourcePtr>& manifests)
    : chart_(std::move(chart)), defaults_(chart_.defaults) {
  static const RE2 from_variable(R"(\$\w+\.(\w+(?:\.\w+)*))", RE2::Latin1);
  learn(chart_, "");
  for (const SourcePtr& manifest : manifests) {
    for (const std::string& chain : captures(without_comments(manifest->text), from_variable))
      add_prefixes(spelt_, chain);
  }
}

void ChartKeys::learn(const helm::Content& chart, const std::string& prefix) {
  static const RE2 from_values(R"(\.Values\.(\w+(?:\.\w+)*))", RE2::Latin1);
  static const RE2 from_other(R"((?:[\s(){]|\$\w*)\.(\w+(?:\.\w+)*))", RE2::Latin1);
  static const RE2 all_values(R"(\.Values[^.\w])", RE2::Latin1);
  static const RE2 quoted_word(R"re("([\w-]+)")re", RE2::Latin1);
  for (const std::string& text : texts_in_use(chart)) {
    for (const std::string& chain : captures(text, from_values)) {
      const std::string dotted = chain == "global" || chain.starts_with("global.") ? chain : prefix + chain;
      add_prefixes(spelt_, dotted);
      taken_whole_.insert(dotted + ".");
    }
    if (RE2::PartialMatch(text, all_values)) taken_whole_.insert(prefix);
    for (std::string& word : captures(text, quoted_word)) quoted_.insert(std::move(word));
    for (const std::string& chain : captures(text, from_other)) {
      if (chain.starts_with("Values.")) continue;
      for (const std::string& field : split(chain, '.')) fields_.insert(field);
    }
  }
  for (const helm::Content& subchart : chart.subcharts) {
    for (const std::string& condition : subchart.conditions) add_prefixes(spelt_, prefix + condition);
    defaults_ =
        defaults_.with("global", yaml::merge(subchart.defaults["global"], defaults_["global"], yaml::Nulls::kept));
    learn(subchart, prefix + subchart.key + ".");
  }
}

bool ChartKeys::declares(const Path& path) const {
  return yaml::get_path(defaults_, path).exists() || any_schema_has(chart_, path);
}

bool ChartKeys::spells(const Path& path) const { return spelt_.contains(yaml::format_path(path)); }

bool ChartKeys::may_reach(const Path& path) const {
  const std::string dotted = join(path, ".");
  const bool is_named = has_field(path.back()) || quoted_.contains(path.back());
  return is_named && std::any_of(taken_whole_.begin(), taken_whole_.end(),
                                 [&](const std::string& block) { return dotted.starts_with(block); });
}

const helm::Content& ChartKeys::owner_of(const Path& path) const {
  const helm::Content* chart = &chart_;
  for (const std::string& key : path) {
    const auto inner = std::find_if(chart->subcharts.begin(), chart->subcharts.end(),
                                    [&](const helm::Content& subchart) { return subchart.key == key; });
    if (inner == chart->subcharts.end()) break;
    chart = &*inner;
  }
  return *chart;
}

const Value& ChartKeys::effective(const Path& path, const Value& values) const {
  const Value& set = yaml::get_path(values, path);
  return set.exists() ? set : yaml::get_path(defaults_, path);
}

Paths ChartKeys::conditions_over(const Path& path, const Value& values) const {
  Paths conditions;
  const helm::Content* chart = &chart_;
  for (std::size_t depth = 0; depth < path.size(); ++depth) {
    const auto inner = std::find_if(chart->subcharts.begin(), chart->subcharts.end(),
                                    [&](const helm::Content& subchart) { return subchart.key == path[depth]; });
    if (inner == chart->subcharts.end()) break;
    chart = &*inner;
    for (const std::string& condition : chart->conditions) {
      Path deciding = extended(first_keys(path, depth), yaml::parse_path(condition));
      if (effective(deciding, values).kind() != yaml::Kind::boolean) continue;
      conditions.push_back(std::move(deciding));
      break;
    }
  }
  return conditions;
}

Paths ChartKeys::switches_off(const Path& path, const Value& values) const {
  Paths switches = conditions_over(path, values);
  for (std::size_t depth = 1; depth < path.size(); ++depth) {
    for (const Value& name : facts()["switches"].items())
      switches.push_back(extended(first_keys(path, depth), {name.text()}));
  }
  std::erase_if(switches, [&](const Path& each) { return each == path || !effective(each, values).is_false(); });
  return switches;
}

bool ChartKeys::in_unused_subchart(const Path& path, const Value& values) const {
  const Paths conditions = conditions_over(path, values);
  return std::any_of(conditions.begin(), conditions.end(),
                     [&](const Path& each) { return each != path && effective(each, values).is_false(); });
}

Path ChartKeys::suggest(const Path& path) const {
  std::set<Path> known;
  for (const Path& leaf : leaves_of(defaults_)) {
    for (std::size_t depth = 1; depth <= leaf.size(); ++depth) known.insert(first_keys(leaf, depth));
  }
  for (const std::string& dotted : spelt_) known.insert(yaml::parse_path(dotted));
  // A subchart's key is no place for one of the parent's, nor a block for one value.
  const auto candidates = [&](std::size_t depth) {
    Paths fitting;
    std::copy_if(known.begin(), known.end(), std::back_inserter(fitting), [&](const Path& other) {
      const auto is_entered = [&](const helm::Content& subchart) {
        return subchart.key == other.front() && path.size() == 1;
      };
      return std::none_of(chart_.subcharts.begin(), chart_.subcharts.end(), is_entered) &&
             (depth < path.size() || yaml::get_path(defaults_, other).entries().empty());
    });
    return fitting;
  };
  // What is inside a misspelt map may be free-form, and so be nowhere in the defaults.
  for (std::size_t depth = path.size(); depth > 0 && !known.contains(first_keys(path, depth)); --depth) {
    const Path found = likeliest(first_keys(path, depth), candidates(depth));
    if (found.empty()) continue;
    const Value& there = yaml::get_path(defaults_, found);
    if (depth == path.size() || (there.is_map() && there.size() == 0))
      return extended(found, Path(path.begin() + static_cast<std::ptrdiff_t>(depth), path.end()));
  }
  return {};
}

}  // namespace aicr::charts
