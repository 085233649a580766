#include "harness/support/yaml/value.h"

#include <algorithm>
#include <array>
#include <memory>

#include "harness/support/base/hash.h"
#include "harness/support/yaml/scalar.h"

namespace aicr::yaml {
namespace {

struct Text : Node {
  using Node::Node;
  std::string text;
};

// Any scalar but a string.
struct Typed : Text {
  using Text::Text;
  std::string spelling;  // Empty where it equals `text`.
  std::int64_t integer = 0;
  double real = 0;
};

struct List : Node {
  using Node::Node;
  Values items;
};

struct Map : Node {
  using Node::Node;
  Entries entries;
  Entries deletions;
};

template <typename T>
const T& empty() {
  static const T nothing{};
  return nothing;
}

template <typename Content>
const Content& as(const boost::intrusive_ptr<const Node>& node) {
  return static_cast<const Content&>(*node);
}

bool is_typed(Kind kind) { return kind > Kind::absent && kind < Kind::string; }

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

template <typename Content>
std::unique_ptr<Content> new_node(Kind kind, Location where) {
  auto node = std::make_unique<Content>(kind, std::move(where));
  node->hash = static_cast<std::uint64_t>(kind == Kind::integer ? Kind::real : kind);
  node->origin_hash = hash_location(node->where);
  return node;
}

// A map's hashes are sums, so that one entry can be exchanged without a look at the others. `sign` is 1 or -1.
void count_entry(Node& map, std::string_view key, const Value& value, int sign) {
  const std::uint64_t of_key = hash_text(key);
  map.hash += static_cast<std::uint64_t>(sign) * hash_combine(of_key, value.hash());
  map.origin_hash += static_cast<std::uint64_t>(sign) * hash_combine(of_key, value.origin_hash());
}

}  // namespace

void intrusive_ptr_release(const Node* node) {
  // Most nodes have one user, who needs no locked instruction.
  if (node->uses.load(std::memory_order_acquire) == 1 || node->uses.fetch_sub(1, std::memory_order_acq_rel) == 1)
    delete node;
}

std::string_view describe(Kind kind) {
  constexpr std::array<std::string_view, 9> words{"nothing",     "null",     "a boolean", "an integer", "a number",
                                                  "a timestamp", "a string", "a list",    "a map"};
  return words.at(static_cast<std::size_t>(kind));
}

Value Value::owning(const Node* node) {
  Value value;
  value.node_ = {node, false};
  return value;
}

Value::Value(std::string text, Location where) {
  auto node = new_node<Text>(Kind::string, std::move(where));
  node->hash = hash_combine(node->hash, hash_text(text));
  node->text = std::move(text);
  node_ = {node.release(), false};
}

Value Value::scalar(Kind kind, Location where, std::string text, std::string spelling, std::int64_t integer,
                    double real) {
  auto node = new_node<Typed>(kind, std::move(where));
  const bool is_number = kind == Kind::integer || kind == Kind::real;
  node->hash = hash_combine(node->hash, is_number ? std::hash<double>()(real) : hash_text(text));
  node->text = std::move(text);
  node->spelling = std::move(spelling);
  node->integer = integer;
  node->real = real;
  return owning(node.release());
}

Value Value::null(Location where) { return scalar(Kind::null, std::move(where), {}, {}); }

Value Value::boolean(bool truth, Location where, std::string spelling) {
  return scalar(Kind::boolean, std::move(where), truth ? "true" : "false", std::move(spelling), truth ? 1 : 0);
}

Value Value::integer(std::int64_t number, Location where, std::string spelling) {
  return scalar(Kind::integer, std::move(where), std::to_string(number), std::move(spelling), number,
                static_cast<double>(number));
}

Value Value::large_integer(std::uint64_t number, Location where, std::string spelling) {
  return scalar(Kind::integer, std::move(where), std::to_string(number), std::move(spelling), INT64_MAX,
                static_cast<double>(number));
}

Value Value::real(double number, Location where, std::string spelling) {
  return scalar(Kind::real, std::move(where), format_real(number), std::move(spelling), 0, number);
}

Value Value::timestamp(std::string rfc3339, Location where, std::string spelling) {
  return scalar(Kind::timestamp, std::move(where), std::move(rfc3339), std::move(spelling));
}

Value Value::list(Values items, Location where) {
  std::erase_if(items, [](const Value& item) { return !item.exists(); });
  auto node = new_node<List>(Kind::list, std::move(where));
  for (const Value& item : items) {
    node->hash = hash_combine(node->hash, item.hash());
    node->origin_hash = hash_combine(node->origin_hash, item.origin_hash());
  }
  node->items = std::move(items);
  return owning(node.release());
}

Value Value::map(Entries entries, Location where) { return map(std::move(entries), std::move(where), {}); }

Value Value::map(std::initializer_list<LiteralEntry> entries, Location where) {
  Entries present;
  present.reserve(entries.size());
  for (const LiteralEntry& entry : entries) {
    if (entry.value.exists()) present.push_back({std::string(entry.key), std::move(entry.value)});
  }
  return map(std::move(present), std::move(where), {});
}

Value Value::map(Entries entries, Location where, Entries deletions) {
  std::erase_if(entries, [](const Entry& entry) { return !entry.value.exists(); });
  sort_keeping_last(entries);
  auto node = new_node<Map>(Kind::map, std::move(where));
  for (const Entry& entry : entries) count_entry(*node, entry.key, entry.value, 1);
  for (const Entry& entry : deletions) node->origin_hash += hash_combine(0, entry.value.origin_hash());
  node->entries = std::move(entries);
  node->deletions = std::move(deletions);
  return owning(node.release());
}

Value Value::strings(const Strings& texts) { return list(Values(texts.begin(), texts.end())); }

bool Value::is_true() const { return kind() == Kind::boolean && as<Typed>(node_).integer != 0; }
const std::string& Value::text() const { return is_scalar() ? as<Text>(node_).text : empty<std::string>(); }
std::int64_t Value::as_integer() const { return kind() == Kind::integer ? as<Typed>(node_).integer : 0; }
double Value::as_real() const { return is_number() ? as<Typed>(node_).real : 0; }
const Values& Value::items() const { return is_list() ? as<List>(node_).items : empty<Values>(); }
const Entries& Value::entries() const { return is_map() ? as<Map>(node_).entries : empty<Entries>(); }
const Entries& Value::deletions() const { return is_map() ? as<Map>(node_).deletions : empty<Entries>(); }
std::size_t Value::size() const { return is_list() ? items().size() : entries().size(); }
const Location& Value::where() const { return node_ ? node_->where : empty<Location>(); }

const std::string& Value::spelling() const {
  return is_typed(kind()) && !as<Typed>(node_).spelling.empty() ? as<Typed>(node_).spelling : text();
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
  // Most maps are small, and most keys differ in length or in their first letter.
  if (all.size() <= 16) {
    for (const Entry& entry : all) {
      if (entry.key.size() == key.size() && (key.empty() || (entry.key[0] == key[0] && entry.key == key)))
        return &entry;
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
  if (!is_map()) return map({{key, std::move(value)}}, where());
  const Entries& all = entries();
  const auto at = std::lower_bound(all.begin(), all.end(), key, key_less);
  const bool replaces = at != all.end() && at->key == key;
  if (replaces ? at->value.same_node(value) : !value.exists()) return *this;

  auto node = std::make_unique<Map>(Kind::map, where());
  node->hash = hash();
  node->origin_hash = origin_hash();
  if (replaces) count_entry(*node, key, at->value, -1);
  if (value.exists()) count_entry(*node, key, value, 1);
  Entries& changed = node->entries;
  changed.reserve(all.size() + (replaces ? 0 : 1));
  changed.insert(changed.end(), all.begin(), at);
  if (value.exists()) changed.push_back({std::string(key), std::move(value), {}, !replaces || at->key_is_string});
  changed.insert(changed.end(), replaces ? at + 1 : at, all.end());
  node->deletions = deletions();
  return owning(node.release());
}

Value Value::located(Location where) const {
  if (!exists()) return {};
  if (is_map()) return map(entries(), std::move(where), deletions());
  if (is_list()) return list(items(), std::move(where));
  if (is_string()) return {text(), std::move(where)};
  const auto& typed = as<Typed>(node_);
  return scalar(kind(), std::move(where), typed.text, typed.spelling, typed.integer, typed.real);
}

Value Value::or_absent() const { return text().empty() && size() == 0 ? Value() : *this; }

bool Value::has_data_of(const Value& other) const {
  if (is_number() && other.is_number() && kind() != other.kind()) return as_real() == other.as_real();
  if (kind() != other.kind()) return false;
  if (kind() < Kind::list) return text() == other.text();
  const auto same_entry = [](const Entry& a, const Entry& b) { return a.key == b.key && a.value == b.value; };
  return items() == other.items() && std::ranges::equal(entries(), other.entries(), same_entry);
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
