#include "harness/checks/charts/deprecations.h"

#include <re2/re2.h>

#include <algorithm>

#include "harness/support/base/finding.h"
#include "harness/support/base/wording.h"
#include "harness/support/gotemplate/template.h"

namespace aicr::charts {
namespace {

using yaml::Path;

bool speaks_of_deprecation(std::string_view text) { return contains(lower(text), "deprecat"); }

// An open `if`, `with` or `range` of a template.
struct Guard {
  std::string condition;
  bool in_else = false;
};

// A stretch of NOTES.txt between two control actions.
struct Passage {
  std::vector<Guard> guards;
  std::string text{};
};

std::vector<Passage> passages_of(const std::string& notes) {
  static const RE2 control(R"((?s)(.*?)\{\{-?\s*(if|with|range|define|else if|else|end)\b\s*(.*?)\s*-?\}\})",
                           RE2::Latin1);
  std::vector<Passage> passages;
  std::vector<Guard> open;
  re2::StringPiece rest(notes);
  std::string text;
  std::string keyword;
  std::string condition;
  while (RE2::Consume(&rest, control, &text, &keyword, &condition)) {
    passages.push_back({open, text});
    if (keyword != "end" && !keyword.starts_with("else")) {
      open.push_back({condition});
    } else if (open.empty()) {
      return {};
    } else if (keyword == "end") {
      open.pop_back();
    } else {
      open.back() = keyword == "else" ? Guard{open.back().condition, true} : Guard{condition};
    }
  }
  passages.push_back({open, std::string(rest)});
  return passages;
}

// A condition that needs Helm's own functions is taken to hold.
bool may_hold(const Guard& guard, const Value& values) {
  if (!contains(guard.condition, ".Values")) return true;
  try {
    const gotemplate::Template test(make_source("NOTES.txt", "{{ if " + guard.condition + " }}y{{ end }}"));
    return test.render(Value::map({{"Values", values}})).text.empty() == guard.in_else;
  } catch (const Error&) {
    return true;
  }
}

// "`a.b` is deprecated", "DEPRECATED: a.b" and "the deprecated a.b", but not "deprecated, use a.b".
bool calls_deprecated(const std::string& text, const std::string& key) {
  const std::string name = RE2::QuoteMeta(key);
  const RE2 claim(fmt::format(R"((?:(?:^|[^\w.]|Values\.){0}\W+(?:(?:value|option|key|field|setting|parameter) )?)"
                              R"((?:(?:is|are|was|has been|will be|now) )*(?i:deprecated))|)"
                              R"((?:(?:DEPRECATED|DEPRECATION|the deprecated)\W+{0}(?:$|[^\w.]|\.\s)))",
                              name),
                  RE2::Latin1);
  return RE2::PartialMatch(text, claim);
}

// Whether the passage is printed because `path` is set, and is not about some other key.
bool is_its_warning(const Passage& passage, const Path& path, const Value& defaults) {
  static const RE2 key(R"(\.Values\.(\w+(?:\.\w+)*))", RE2::Latin1);
  if (passage.guards.empty() || passage.guards.back().in_else) return false;
  re2::StringPiece rest(passage.guards.back().condition);
  Paths tested;
  for (std::string dotted; RE2::FindAndConsume(&rest, key, &dotted);) tested.push_back(yaml::parse_path(dotted));
  const auto own =
      std::find_if(tested.begin(), tested.end(), [&](const Path& each) { return starts_with(path, each); });
  if (own == tested.end()) return false;
  // A long passage under a feature's switch is its manual, which may mention anything.
  constexpr std::size_t longest_warning = 400;
  if (passage.text.size() > longest_warning) return calls_deprecated(passage.text, own->back());
  if (contains(passage.text, own->back()) && !is_switch(own->back())) return true;
  const Paths others = leaves_of(defaults);
  return tested.size() == 1 && std::none_of(others.begin(), others.end(), [&](const Path& other) {
           return !starts_with(other, *own) && contains(passage.text, other.back()) &&
                  calls_deprecated(passage.text, yaml::format_path(other));
         });
}

std::string first_claim_in(const std::string& text) {
  const Strings lines = split_lines(text);
  const auto line = std::find_if(lines.begin(), lines.end(), speaks_of_deprecation);
  const auto start = std::find_if(line->begin(), line->end(), [](char c) { return is_alnum(c) || c == '`'; });
  return on_one_line(std::string(start, line->end()), 140);
}

// `above` is the path of a subchart's values.
void add_from_notes(const helm::Content& chart, const Path& above, const Value& ours, const Value& effective,
                    std::map<Path, std::string>& found) {
  for (const helm::TemplateFile& file : chart.templates) {
    if (file.name != "NOTES.txt" || !speaks_of_deprecation(file.text)) continue;
    for (const Passage& passage : passages_of(file.text)) {
      const auto holds = [&](const Guard& guard) { return may_hold(guard, effective); };
      if (!speaks_of_deprecation(passage.text) || !std::all_of(passage.guards.begin(), passage.guards.end(), holds))
        continue;
      for (const Path& leaf : leaves_of(ours)) {
        if (!calls_deprecated(passage.text, yaml::format_path(leaf)) && !is_its_warning(passage, leaf, chart.defaults))
          continue;
        Path path = above;
        append(path, leaf);
        found.emplace(path, first_claim_in(passage.text));
      }
    }
  }
  for (const helm::Content& subchart : chart.subcharts) {
    Path inner = above;
    inner.push_back(subchart.key);
    if (ours[subchart.key].is_map())
      add_from_notes(subchart, inner, ours[subchart.key], effective[subchart.key], found);
  }
}

// The comment from where it calls the key deprecated; empty if it does not.
std::string comment_against(const Value& defaults, const Path& path) {
  static const RE2 opening(R"((?:^[\s#(-]*|[.!] [#\s]*)((?i:deprecated)(?:[:.,)]| way| in| since).*))", RE2::Latin1);
  const Entry* entry = yaml::get_path(defaults, {path.begin(), path.end() - 1}).find(path.back());
  if (entry == nullptr) return "";
  const std::string comment = entry->where.comment();
  if (!speaks_of_deprecation(comment)) return "";
  if (std::string claim; RE2::PartialMatch(comment, opening, &claim)) return first_claim_in(claim);
  const bool names_it = calls_deprecated(comment, path.back()) || calls_deprecated(comment, yaml::format_path(path));
  return names_it ? first_claim_in(comment) : "";
}

}  // namespace

std::vector<Deprecation> deprecations_met(const ChartKeys& chart, const Value& values) {
  std::map<Path, std::string> found;
  const Value effective = yaml::merge(chart.defaults(), values, yaml::Nulls::delete_existing);
  add_from_notes(chart.content(), {}, values, effective, found);
  for (const Path& path : leaves_of(values)) {
    if (yaml::get_path(values, path) == yaml::get_path(chart.defaults(), path)) continue;
    if (std::string words = comment_against(chart.defaults(), path); !words.empty()) found.emplace(path, words);
  }
  std::vector<Deprecation> met;
  for (const auto& [path, words] : found) {
    if (!yaml::get_path(values, path).is_nothing() && !chart.in_unused_subchart(path, values))
      met.push_back({path, words});
  }
  return met;
}

}  // namespace aicr::charts
