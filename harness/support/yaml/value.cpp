#include "harness/support/yaml/value.h"

#include <algorithm>
#include <array>
#include <variant>

#include "harness/support/base/hash.h"
#include "harness/support/yaml/scalar.h"

namespace aicr::yaml {
namespace {

struct Scalar {
  std::string text;
  std::string spelling{};  // Empty where it equals `text`.
  std::int64_t integer = 0;
  double real = 0;
};

struct Map {
  Entries entries;
  Entries deletions;
};

template <typename T>
const T& empty() {
  static const T nothing{};
  return nothing;
}

std::uint64_t hash_text(std::string_view text) { return std::hash<std::string_view>()(text); }

std::uint64_t hash_location(const Location& where) {
  return hash_combine(std::hash<SourcePtr>()(where.source), std::uint64_t{where.line} << 32U | where.column);
}

bool key_less(const Entry& entry, std::string_view key) { return entry.key < key; }

void sort_keeping_last(Entries& entries) {
  const auto out_of_order = [](const Entry& a, const Entry& b) { return a.key >= b.key; };
  if (std::adjacent_find(entries.begin(), entries.end(), out_of_order) == entries.end()) return;
  std::stable_sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.key < b.key; });
  const auto kept =
      std::unique(entries.rbegin(), entries.rend(), [](const Entry& a, const Entry& b) { return a.key == b.key; });
  entries.erase(entries.begin(), kept.base());
}

}  // namespace

struct Value::Node {
  Kind kind;
  Location where;
  std::variant<Scalar, Values, Map> content;
  std::uint64_t hash = 0;
  std::uint64_t origin_hash = 0;

  const Scalar& scalar() const {
    return std::holds_alternative<Scalar>(content) ? std::get<Scalar>(content) : empty<Scalar>();
  }
};

std::string_view describe(Kind kind) {
  constexpr std::array<std::string_view, 9> words{"nothing",     "null",     "a boolean", "an integer", "a number",
                                                  "a timestamp", "a string", "a list",    "a map"};
  return words.at(static_cast<std::size_t>(kind));
}

Value Value::seal(Node&& node) {
  const bool number = node.kind == Kind::integer || node.kind == Kind::real;
  std::uint64_t hash = static_cast<std::uint64_t>(number ? Kind::real : node.kind);
  std::uint64_t origin = hash_location(node.where);
  if (const auto* items = std::get_if<Values>(&node.content)) {
    for (const Value& item : *items) {
      hash = hash_combine(hash, item.hash());
      origin = hash_combine(origin, item.origin_hash());
    }
  } else if (const auto* map = std::get_if<Map>(&node.content)) {
    for (const Entry& entry : map->entries) {
      hash = hash_combine(hash ^ hash_text(entry.key), entry.value.hash());
      origin = hash_combine(origin, entry.value.origin_hash());
    }
    for (const Entry& entry : map->deletions) origin = hash_combine(origin, entry.value.origin_hash());
  } else {
    hash = hash_combine(hash, number ? std::hash<double>()(node.scalar().real) : hash_text(node.scalar().text));
  }
  node.hash = hash;
  node.origin_hash = origin;
  Value value;
  value.node_ = std::make_shared<const Node>(std::move(node));
  return value;
}

Value::Value(std::string text, Location where)
    : Value(seal({Kind::string, std::move(where), Scalar{std::move(text)}})) {}

Value Value::null(Location where) { return seal({Kind::null, std::move(where), Scalar{}}); }

Value Value::boolean(bool truth, Location where, std::string spelling) {
  return seal({Kind::boolean, std::move(where), Scalar{truth ? "true" : "false", std::move(spelling), truth ? 1 : 0}});
}

Value Value::integer(std::int64_t number, Location where, std::string spelling) {
  return seal({Kind::integer, std::move(where),
               Scalar{std::to_string(number), std::move(spelling), number, static_cast<double>(number)}});
}

Value Value::large_integer(std::uint64_t number, Location where, std::string spelling) {
  return seal({Kind::integer, std::move(where),
               Scalar{std::to_string(number), std::move(spelling), INT64_MAX, static_cast<double>(number)}});
}

Value Value::real(double number, Location where, std::string spelling) {
  return seal({Kind::real, std::move(where), Scalar{format_real(number), std::move(spelling), 0, number}});
}

Value Value::timestamp(std::string rfc3339, Location where, std::string spelling) {
  return seal({Kind::timestamp, std::move(where), Scalar{std::move(rfc3339), std::move(spelling)}});
}

Value Value::list(Values items, Location where) {
  std::erase_if(items, [](const Value& item) { return !item.exists(); });
  return seal({Kind::list, std::move(where), std::move(items)});
}

Value Value::map(Entries entries, Location where) { return map(std::move(entries), std::move(where), {}); }

Value Value::map(Entries entries, Location where, Entries deletions) {
  std::erase_if(entries, [](const Entry& entry) { return !entry.value.exists(); });
  sort_keeping_last(entries);
  return seal({Kind::map, std::move(where), Map{std::move(entries), std::move(deletions)}});
}

Value Value::strings(const Strings& texts) { return list(Values(texts.begin(), texts.end())); }

Kind Value::kind() const { return node_ ? node_->kind : Kind::absent; }
bool Value::is_true() const { return kind() == Kind::boolean && node_->scalar().integer != 0; }
const std::string& Value::text() const { return node_ ? node_->scalar().text : empty<std::string>(); }
std::int64_t Value::as_integer() const { return kind() == Kind::integer ? node_->scalar().integer : 0; }
double Value::as_real() const { return node_ ? node_->scalar().real : 0; }
const Values& Value::items() const { return is_list() ? std::get<Values>(node_->content) : empty<Values>(); }
const Entries& Value::entries() const { return is_map() ? std::get<Map>(node_->content).entries : empty<Entries>(); }
const Entries& Value::deletions() const {
  return is_map() ? std::get<Map>(node_->content).deletions : empty<Entries>();
}
std::size_t Value::size() const { return is_list() ? items().size() : entries().size(); }
const Location& Value::where() const { return node_ ? node_->where : empty<Location>(); }
std::uint64_t Value::hash() const { return node_ ? node_->hash : 0; }
std::uint64_t Value::origin_hash() const { return node_ ? node_->origin_hash : 0; }

const std::string& Value::spelling() const {
  return node_ && !node_->scalar().spelling.empty() ? node_->scalar().spelling : text();
}

Strings Value::keys() const {
  Strings result;
  for (const Entry& entry : entries()) result.push_back(entry.key);
  return result;
}

Strings Value::item_texts() const {
  Strings result;
  for (const Value& item : items()) result.push_back(item.text());
  return result;
}

const Entry* Value::find(std::string_view key) const {
  const Entries& all = entries();
  // Most maps are small, and most keys differ in length.
  if (all.size() <= 16) {
    for (const Entry& entry : all) {
      if (entry.key == key) return &entry;
    }
    return nullptr;
  }
  const auto found = std::lower_bound(all.begin(), all.end(), key, key_less);
  return found != all.end() && found->key == key ? &*found : nullptr;
}

const Value& Value::operator[](std::string_view key) const {
  const Entry* entry = find(key);
  return entry != nullptr ? entry->value : empty<Value>();
}

const Location& Value::where_key(std::string_view key) const {
  const Entry* entry = find(key);
  if (entry == nullptr) return where();
  return entry->where.known() ? entry->where : entry->value.where();
}

bool Value::is_string_map() const {
  return is_map() && std::all_of(entries().begin(), entries().end(), [](const Entry& e) { return e.key_is_string; });
}

Value Value::with(std::string_view key, Value value) const {
  if (is_map() && (*this)[key].same_node(value)) return *this;
  const Entries& all = entries();
  const auto at = std::lower_bound(all.begin(), all.end(), key, key_less);
  const bool replaces = at != all.end() && at->key == key;
  Entries changed;
  changed.reserve(all.size() + 1);
  changed.insert(changed.end(), all.begin(), at);
  if (value.exists()) changed.push_back({std::string(key), std::move(value), {}, !replaces || at->key_is_string});
  changed.insert(changed.end(), replaces ? at + 1 : at, all.end());
  return seal({Kind::map, where(), Map{std::move(changed), deletions()}});
}

Value Value::located(Location where) const {
  if (!node_) return {};
  return seal({node_->kind, std::move(where), node_->content});
}

Value Value::or_absent() const { return text().empty() && size() == 0 ? Value() : *this; }

bool Value::operator==(const Value& other) const {
  if (node_ == other.node_) return true;
  if (hash() != other.hash()) return false;
  if (is_number() && other.is_number() && kind() != other.kind()) return as_real() == other.as_real();
  if (kind() != other.kind()) return false;
  if (kind() < Kind::list) return text() == other.text();
  const auto same_entry = [](const Entry& a, const Entry& b) { return a.key == b.key && a.value == b.value; };
  return items() == other.items() &&
         std::equal(entries().begin(), entries().end(), other.entries().begin(), other.entries().end(), same_entry);
}

bool matches_any(const Value& patterns, std::string_view text) {
  return std::any_of(patterns.items().begin(), patterns.items().end(),
                     [&](const Value& pattern) { return glob_matches(pattern.text(), text); });
}

const Value& find_named(const Value& list, std::string_view name) {
  for (const Value& item : list.items()) {
    if (item["name"].text() == name) return item;
  }
  return empty<Value>();
}

}  // namespace aicr::yaml
