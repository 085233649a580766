#include "harness/verdict/evidence/evidence.h"

#include <fmt/format.h>

#include "harness/support/base/hash.h"
#include "harness/support/yaml/json.h"

namespace aicr::evidence {
namespace {

std::string marker_of(const std::string& trial) { return Key().add("trial", trial).str(); }

Value to_stored(const Finding& finding, const tree::TreePaths& paths) {
  return Value::map({{"code", finding.code.str()},
                     {"severity", Value::integer(static_cast<int>(finding.severity))},
                     {"file", paths.portable_name(finding.where.file())},
                     {"message", finding.message},
                     {"recipes", Value::strings(finding.recipes)},
                     {"component", finding.component},
                     {"subject", finding.subject},
                     {"others", Value::strings(finding.other_components)},
                     {"gap", Value::integer(static_cast<int>(finding.gap))},
                     {"cause", finding.cause},
                     {"group", Value::strings({finding.group.subject, finding.group.message})}});
}

Finding from_stored(const Value& stored) {
  return {.code = Code::named(stored["code"].text()).value_or(Code()),
          .severity = static_cast<Severity>(stored["severity"].as_integer()),
          .where = stored["file"].text().empty() ? Location() : place_named(stored["file"].text()),
          .message = stored["message"].text(),
          .recipes = stored["recipes"].item_texts(),
          .component = stored["component"].text(),
          .subject = stored["subject"].text(),
          .other_components = stored["others"].item_texts(),
          .gap = static_cast<Gap>(stored["gap"].as_integer()),
          .cause = stored["cause"].text(),
          .group = {stored["group"].items().at(0).text(), stored["group"].items().at(1).text()}};
}

}  // namespace

Findings earlier_findings(const std::string& key, const tree::TreePaths& paths, const std::function<Findings()>& find) {
  const Value stored = yaml::read_json(DiskCache("earlier-findings").get(key, [&] {
    Values items;
    for (const Finding& finding : find()) items.push_back(to_stored(finding, paths));
    return yaml::to_json(Value::list(std::move(items)));
  }));
  Findings findings;
  for (const Value& item : stored.items()) findings.push_back(from_stored(item));
  return findings;
}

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
