#include "harness/constraint/snapshot.h"

#include <fmt/core.h>

#include "harness/base/wording.h"
#include "harness/constraint/expression.h"

namespace aicr::constraint {
namespace {

struct ReadingPath {
  std::string_view type;
  std::string_view subtype;
  std::optional<std::string_view> selector;
  std::string_view key;
};

std::optional<ReadingPath> parse_name(std::string_view name) {
  ReadingPath path;
  const std::size_t type_end = name.find('.');
  if (type_end == std::string_view::npos) return std::nullopt;
  path.type = name.substr(0, type_end);
  name.remove_prefix(type_end + 1);
  path.subtype = name.substr(0, name.find_first_of(".["));
  name.remove_prefix(path.subtype.size());
  if (name.starts_with('[')) {
    const std::size_t close = name.find(']');
    if (close == std::string_view::npos) return std::nullopt;
    path.selector = name.substr(1, close - 1);
    name.remove_prefix(close + 1);
  }
  if (path.subtype.empty() || name.size() < 2 || name[0] != '.') return std::nullopt;
  path.key = name.substr(1);
  return path;
}

const Value& field_of_item(const Value& item, std::string_view key) {
  return item["data"][key].exists() ? item["data"][key] : item["context"][key];
}

// Absent unless exactly one item matches.
Value select_item(const Values& items, std::string_view selector) {
  const std::size_t equals = selector.find('=');
  if (equals == std::string_view::npos) {
    const auto index = static_cast<std::size_t>(parse_integer(selector).value_or(-1));
    return index < items.size() ? items[index] : Value();
  }
  Values matches;
  for (const Value& item : items) {
    const Value& field = field_of_item(item, selector.substr(0, equals));
    if (field.exists() && field.text() == selector.substr(equals + 1)) matches.push_back(item);
  }
  return matches.size() == 1 ? matches.front() : Value();
}

Value find_reading(const Value& snapshot, const ReadingPath& path) {
  const Value& subtype = find_subtype(snapshot, path.type, path.subtype);
  if (!path.selector) return subtype["data"][path.key];
  return field_of_item(select_item(subtype["items"].items(), *path.selector), path.key);
}

}  // namespace

const Value& find_subtype(const Value& snapshot, std::string_view type, std::string_view subtype) {
  static const Value absent;
  for (const Value& measurement : snapshot["measurements"].items()) {
    if (measurement["type"].text() != type) continue;
    for (const Value& candidate : measurement["subtypes"].items()) {
      if (candidate["subtype"].text() == subtype) return candidate;
    }
    break;
  }
  return absent;
}

std::string fault_in_name(std::string_view name) {
  const std::optional<ReadingPath> path = parse_name(name);
  if (!path) return fmt::format("'{}' is not a path into a snapshot; write Type.subtype.key", name);
  const Strings types{"K8s", "GPU", "OS", "SystemD", "NodeTopology", "NetworkTopology"};
  if (has(types, path->type)) return "";
  return fmt::format("'{}' names the unknown measurement type '{}'; {}", name, path->type, suggest(path->type, types));
}

Evaluation evaluate(const Value& snapshot, std::string_view name, std::string_view expression) {
  const std::optional<ReadingPath> path = parse_name(name);
  if (std::string fault = fault_in_name(name); !path || !fault.empty()) return {false, "", std::move(fault)};
  const Value reading = find_reading(snapshot, *path);
  if (!reading.exists()) return {false, "", fmt::format("the snapshot has no single reading for {}", name)};
  const std::string& actual = reading.text();
  const std::optional<Expression> parsed = parse_expression(expression);
  if (!parsed) return {false, actual, fmt::format("'{}' has nothing to compare with", expression)};
  switch (parsed->evaluate(actual)) {
    case Outcome::satisfied: return {true, actual, ""};
    case Outcome::violated: return {false, actual, fmt::format("expected {}, got {}", expression, actual)};
    case Outcome::not_a_version: break;
  }
  return {false, actual, fmt::format("cannot compare '{}' with '{}' as versions", actual, expression)};
}

}  // namespace aicr::constraint
