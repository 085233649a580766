#include "harness/verdict/evidence/evidence.h"

#include <fmt/format.h>

#include "harness/support/base/hash.h"
#include "harness/support/yaml/json.h"

namespace aicr::evidence {
namespace {

std::string marker_of(const std::string& trial) { return Key().add("trial", trial).str(); }

}  // namespace

Key& Key::add(std::string_view name, const Value& part) {
  parts_ += fmt::format("{} {}\n", name, part.exists() ? yaml::to_json(part) : "");
  return *this;
}

std::string Key::str() const { return sha256_hex(harness_digest() + "\n" + parts_); }

Store::Store(std::string_view check) : cache_(fmt::format("{}-evidence", check)) {}

void Store::put(const std::string& trial, const std::string& key, const Value& observed) const {
  cache_.put(key, yaml::to_json(observed));
  cache_.put(marker_of(trial), trial);
}

Value Store::get(const std::string& key) const {
  const std::optional<std::string> stored = cache_.get(key);
  return stored ? yaml::read_json(*stored) : Value();
}

bool Store::knows(const std::string& trial) const { return cache_.get(marker_of(trial)).has_value(); }

}  // namespace aicr::evidence
