// The queries file: which overlays each query applies, or why it is refused.
#include <algorithm>

#include "harness/change/golden/format.h"
#include "harness/support/yaml/layout.h"

namespace aicr::golden {
namespace {

constexpr std::size_t axis_count = tree::dimension_count + 2;
constexpr std::string_view default_profile = "default";

// The profiles, the node counts and the text dimensions alike, most significant first, as queries are numbered.
struct Axis {
  std::string name;
  Strings values;
};

std::vector<Axis> list_axes(const resolve::Axes& axes) {
  std::vector<Axis> list{{"profile", axes.profiles}, {"nodes", {}}};
  list.front().values.front() = default_profile;
  for (const std::int64_t nodes : axes.nodes) list.back().values.push_back(std::to_string(nodes));
  for (std::size_t d = 0; d < tree::dimension_count; ++d)
    list.push_back({std::string(tree::dimension_names[d]), axes.values[d]});
  return list;
}

// Every combination of these positions on each axis.
using Pattern = std::array<std::vector<std::size_t>, axis_count>;

// `queries` is sorted, and numbered within the axes from `axis` on, which hold `span` queries.
std::vector<Pattern> patterns_of(const std::vector<std::size_t>& queries, const std::vector<Axis>& axes,
                                 std::size_t axis, std::size_t span) {
  if (axis == axis_count) return {Pattern{}};
  const std::size_t stride = span / axes[axis].values.size();
  std::map<std::size_t, std::vector<std::size_t>> rests;
  for (const std::size_t query : queries) rests[query / stride].push_back(query % stride);
  std::map<std::vector<std::size_t>, std::vector<std::size_t>> positions_by_rest;
  for (auto& [position, rest] : rests) positions_by_rest[std::move(rest)].push_back(position);
  std::vector<Pattern> patterns;
  for (const auto& [rest, positions] : positions_by_rest) {
    for (Pattern& pattern : patterns_of(rest, axes, axis + 1, stride))
      patterns.emplace_back(std::move(pattern))[axis] = positions;
  }
  std::sort(patterns.begin(), patterns.end());
  return patterns;
}

std::string pattern_text(const Pattern& pattern, const std::vector<Axis>& axes) {
  Entries fields;
  for (std::size_t a = 0; a < axis_count; ++a) {
    if (pattern[a].size() == axes[a].values.size()) continue;
    Strings values;
    for (const std::size_t position : pattern[a]) values.push_back(axes[a].values[position]);
    fields.push_back({axes[a].name, Value::strings(values)});
  }
  return yaml::item_text(fields);
}

std::string list_field(std::string_view key, const Strings& items) {
  return items.empty() ? "" : yaml::field_text(key, Value::strings(items));
}

[[noreturn]] void refuse(const SourcePtr& source, std::string_view problem) {
  fail("bad-golden", {source}, fmt::format("{}; run `aicr-harness golden update` to write the file again", problem));
}

std::vector<std::size_t> expand(const Value& pattern, const std::vector<Axis>& axes, const SourcePtr& source) {
  std::vector<std::size_t> numbers{0};
  for (const Axis& axis : axes) {
    std::vector<std::size_t> longer;
    Strings values = pattern[axis.name].exists() ? pattern[axis.name].item_texts() : axis.values;
    sort_unique(values);
    for (const std::string& value : values) {
      const auto position =
          static_cast<std::size_t>(std::find(axis.values.begin(), axis.values.end(), value) - axis.values.begin());
      if (position == axis.values.size())
        refuse(source, fmt::format("'{}' is not among the values of {}", value, axis.name));
      for (const std::size_t number : numbers) longer.push_back(number * axis.values.size() + position);
    }
    numbers = std::move(longer);
  }
  return numbers;
}

}  // namespace

std::string queries_to_text(const diff::Capture& capture) {
  const std::vector<Axis> axes = list_axes(capture.axes);
  std::string text = header_text("GoldenQueries") + list_field("scenarios", capture.scenarios);
  for (const Axis& axis : axes) {
    if (axis.values != Strings{std::string(default_profile)}) text += list_field(axis.name, axis.values);
  }
  std::vector<std::vector<std::size_t>> queries(capture.groups.size());
  for (std::size_t q = 0; q < capture.group_of_query.size(); ++q) {
    if (capture.group_of_query[q] != diff::none) queries[capture.group_of_query[q]].push_back(q);
  }
  Strings documents;
  for (std::size_t g = 0; g < capture.groups.size(); ++g) {
    const diff::Group& group = capture.groups[g];
    std::string document = "---\n" + list_field("overlays", group.overlays) + list_field("context", group.context) +
                           list_field("named", group.named);
    if (!group.refusal.empty()) document += yaml::field_text("refused", group.refusal);
    document += "queries:\n";
    for (const Pattern& pattern : patterns_of(queries[g], axes, 0, capture.axes.size()))
      document += pattern_text(pattern, axes);
    documents.push_back(std::move(document));
  }
  std::sort(documents.begin(), documents.end());
  return text + join(documents, "");
}

diff::Capture queries_from_text(const SourcePtr& source) {
  const Values documents = read_golden(source, "GoldenQueries");
  const Value& header = documents.front();
  diff::Capture capture;
  capture.scenarios = header["scenarios"].item_texts();
  for (const std::string& profile : header["profile"].item_texts()) {
    if (profile != default_profile) capture.axes.profiles.push_back(profile);
  }
  capture.axes.nodes.clear();
  for (const Value& nodes : header["nodes"].items())
    capture.axes.nodes.push_back(parse_integer(nodes.text()).value_or(0));
  for (std::size_t d = 0; d < tree::dimension_count; ++d)
    capture.axes.values[d] = header[tree::dimension_names[d]].item_texts();
  const std::vector<Axis> axes = list_axes(capture.axes);
  double size = 1;
  for (const Axis& axis : axes) size *= static_cast<double>(axis.values.size());
  if (size == 0 || size > limits::matrix_queries || capture.scenarios.empty())
    refuse(source, "the header lacks its scenarios or criteria values");
  capture.group_of_query.assign(capture.axes.size(), diff::none);
  for (std::size_t i = 1; i < documents.size(); ++i) {
    const Value& group = documents[i];
    for (const Value& pattern : group["queries"].items()) {
      for (const std::size_t query : expand(pattern, axes, source)) {
        if (std::exchange(capture.group_of_query[query], capture.groups.size()) != diff::none)
          refuse(source, "a query is listed twice, perhaps after a merge");
      }
    }
    capture.groups.push_back({group["overlays"].item_texts(), group["context"].item_texts(), group["refused"].text(),
                              group["named"].item_texts()});
  }
  return capture;
}

}  // namespace aicr::golden
