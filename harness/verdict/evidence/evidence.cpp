#include "harness/verdict/evidence/evidence.h"

#include <fmt/format.h>

#include "harness/support/base/hash.h"
#include "harness/support/yaml/json.h"

namespace aicr::evidence {
namespace {

std::string marker_of(const std::string& trial) { return "trial " + trial; }

Value digests_of(const Value& inputs) {
  Entries digests;
  for (const Entry& input : inputs.entries()) digests.push_back({input.key, Key().add(input.key, input.value).str()});
  return Value::map(std::move(digests));
}

}  // namespace

Key& Key::add(std::string_view name, const Value& part) {
  parts_ += fmt::format("{} {}\n", name, part.exists() ? yaml::to_json(part) : "");
  return *this;
}

std::string Key::str() const { return sha256_hex(harness_digest() + "\n" + parts_); }

Store::Store(std::string_view check) : cache_(fmt::format("{}-evidence", check)) {}

void Store::put(const std::string& trial, const std::string& key, const Value& observed, const Value& inputs) const {
  cache_.put(key, yaml::to_json(observed));
  cache_.put(marker_of(trial), yaml::to_json(digests_of(inputs)));
}

Value Store::get(const std::string& key) const {
  const std::optional<std::string> stored = cache_.get(key);
  return stored ? yaml::read_json(*stored) : Value();
}

std::string Store::why_absent(const std::string& trial, const std::string& key, const Value& inputs) const {
  const DiskCache::Lookup last_run = cache_.look_up(marker_of(trial));
  if (!last_run.content) return std::string(last_run.outcome);
  const Value before = yaml::read_json(*last_run.content);
  const Value now = digests_of(inputs);
  Strings changed = before.keys();
  append(changed, now.keys());
  sort_unique(changed);
  std::erase_if(changed, [&](const std::string& name) { return before[name] == now[name]; });
  return changed.empty() ? std::string(cache_.look_up(key).outcome) : "stale, after a change to " + join(changed, ", ");
}

bool Store::knows(const std::string& trial) const { return cache_.look_up(marker_of(trial)).content.has_value(); }

}  // namespace aicr::evidence
