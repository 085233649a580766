// The immutable tree that all data lives in. Copies share their nodes, and each node knows its source line.
#pragma once

#include <atomic>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/support/base/location.h"
#include "harness/support/base/text.h"

namespace aicr::yaml {

enum class Kind : std::uint8_t { absent, null, boolean, integer, real, timestamp, string, list, map };
// "a list", "a string": for messages.
std::string_view describe(Kind kind);

struct Entry;
class Value;
using Entries = std::vector<Entry>;
using Values = std::vector<Value>;
struct LiteralEntry;

// What a Value points to. Each kind adds its content.
struct Node {
  Node(Kind its_kind, Location its_place) : kind(its_kind), where(std::move(its_place)) {}
  virtual ~Node() = default;

  mutable std::atomic<std::uint32_t> uses = 1;
  Kind kind;
  std::uint64_t hash = 0;
  std::uint64_t origin_hash = 0;
  Location where;
};

inline void intrusive_ptr_add_ref(const Node* node) { node->uses.fetch_add(1, std::memory_order_relaxed); }
void intrusive_ptr_release(const Node* node);

// Accessors never throw: asked for what it is not, a value answers absent, empty, false or zero.
class Value {
 public:
  Value() = default;  // Absent, which differs from null.
  // Implicit, so that documents can be written as literals.
  Value(std::string text, Location where = {});
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}

  static Value null(Location where = {});
  // `spelling` is the scalar as its source wrote it, where that is known.
  static Value boolean(bool truth, Location where = {}, std::string spelling = {});
  static Value integer(std::int64_t number, Location where = {}, std::string spelling = {});
  static Value large_integer(std::uint64_t number, Location where, std::string spelling);
  static Value real(double number, Location where = {}, std::string spelling = {});
  static Value timestamp(std::string rfc3339, Location where, std::string spelling);
  static Value count(std::size_t number) { return integer(static_cast<std::int64_t>(number)); }
  // These two drop absent members. A map sorts its keys; of equal keys the last wins.
  static Value list(Values items, Location where = {});
  static Value map(Entries entries, Location where = {});
  static Value map(std::initializer_list<LiteralEntry> entries, Location where = {});
  static Value strings(const Strings& texts);
  // A map that remembers which nulls removed keys from it.
  static Value map(Entries entries, Location where, Entries deletions);

  Kind kind() const { return node_ ? node_->kind : Kind::absent; }
  bool exists() const { return node_ != nullptr; }
  bool is_nothing() const { return kind() <= Kind::null; }
  bool is_string() const { return kind() == Kind::string; }
  bool is_number() const { return kind() == Kind::integer || kind() == Kind::real; }
  bool is_scalar() const { return kind() > Kind::null && kind() < Kind::list; }
  bool is_list() const { return kind() == Kind::list; }
  bool is_map() const { return kind() == Kind::map; }
  bool is_true() const;
  bool is_false() const { return kind() == Kind::boolean && !is_true(); }

  // A scalar as Go prints it: `1.10` gives "1.1".
  const std::string& text() const;
  // A scalar as it was written: `1.10` gives "1.10".
  const std::string& spelling() const;
  std::int64_t as_integer() const;
  double as_real() const;

  const Values& items() const;
  const Entries& entries() const;
  const Entries& deletions() const;
  std::size_t size() const;
  Strings keys() const;
  Strings item_texts() const;
  const Entry* find(std::string_view key) const;
  const Value& operator[](std::string_view key) const;
  // Go decodes a map with any other key into another type, which its merges replace whole.
  bool is_string_map() const;

  // An absent `value` removes the key. Anything but a map counts as an empty one.
  Value with(std::string_view key, Value value) const;
  Value without(std::string_view key) const { return with(key, Value()); }
  Value located(Location where) const;
  // Absent in place of null, "", [] and {}.
  Value or_absent() const;
  Value or_else(const Value& fallback) const { return exists() ? *this : fallback; }

  const Location& where() const;
  // Where `key` is written, or failing that the map.
  const Location& where_key(std::string_view key) const;

  // Equality and hash look at data alone; numbers compare by value.
  bool operator==(const Value& other) const {
    return same_node(other) || (hash() == other.hash() && has_data_of(other));
  }
  std::uint64_t hash() const { return node_ ? node_->hash : 0; }
  // Covers the locations of the whole subtree.
  std::uint64_t origin_hash() const { return node_ ? node_->origin_hash : 0; }
  bool same_node(const Value& other) const { return node_ == other.node_; }

 private:
  static Value scalar(Kind kind, Location where, std::string text, std::string spelling, std::int64_t integer = 0,
                      double real = 0);
  static Value owning(const Node* node);
  bool has_data_of(const Value& other) const;

  boost::intrusive_ptr<const Node> node_;
};

struct Entry {
  std::string key;
  Value value;
  Location where{};
  bool key_is_string = true;
};

// An entry of a map that is written out in code. Unlike an Entry in braces, it is not copied.
struct LiteralEntry {
  LiteralEntry(std::string_view its_key, Value its_value) : key(its_key), value(std::move(its_value)) {}

  std::string_view key;
  mutable Value value;
};

// For tables keyed by data.
struct DataHash {
  std::size_t operator()(const Value& value) const { return value.hash(); }
};

// For caches whose results carry locations: equal data from different lines must not share an entry.
struct OriginHash {
  std::size_t operator()(const Value& value) const { return value.hash() ^ value.origin_hash(); }
};
struct SameOrigin {
  bool operator()(const Value& a, const Value& b) const { return a.origin_hash() == b.origin_hash() && a == b; }
};

// Whether some item of the list, as a glob, matches `text`.
bool matches_any(const Value& patterns, std::string_view text);

// The first item whose `name` is the given one.
const Value& find_named(const Value& list, std::string_view name);

}  // namespace aicr::yaml

namespace aicr {
using yaml::Entries;
using yaml::Entry;
using yaml::Value;
using yaml::Values;
}  // namespace aicr
