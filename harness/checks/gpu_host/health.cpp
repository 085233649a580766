#include "harness/checks/gpu_host/health.h"

#include <algorithm>

#include "harness/support/yaml/reader.h"

namespace aicr::gpu_host {
namespace {

const Value& health_facts() {
  static const Value content = yaml::read_builtin("harness/checks/gpu_host/data/health.yaml");
  return content;
}

std::string name_of_field(const Field& field) {
  std::string name = replace_all(lower(field.path), ".", "/");
  std::replace_if(
      name.begin(), name.end(), [](char c) { return !is_alnum(c) && c != '/'; }, '_');
  return name;
}

std::string plain_value(const Field& field) { return lower(without_suffix(without_prefix(field.value, "["), "]")); }

bool is_blank(const Field& field) { return matches_any(health_facts()["blanks"], plain_value(field)); }

}  // namespace

std::string reading_of(const Fields& fields, const Strings& patterns) {
  const Value wanted = Value::strings(patterns);
  for (const Field& field : fields) {
    if (matches_any(wanted, name_of_field(field)) && !is_blank(field) && !field.value.starts_with('['))
      return field.value;
  }
  return "";
}

std::optional<std::int64_t> uncorrected_ecc_errors(const Fields& fields) {
  std::optional<std::int64_t> highest;
  for (const Field& field : fields) {
    if (matches_any(health_facts()["uncorrectedEcc"], name_of_field(field)))
      highest = std::max(highest, parse_integer(field.value));
  }
  return highest;
}

std::vector<Symptom> symptoms_in(const Fields& fields) {
  std::vector<Symptom> symptoms;
  const Values& signs = health_facts()["signs"].items();
  for (const Field& field : fields) {
    if (is_blank(field)) continue;
    const std::string name = name_of_field(field);
    const std::string value = plain_value(field);
    // An error in place of a reading says nothing of what the field is about, so those signs come first.
    auto sign = std::find_if(signs.begin(), signs.end(), [&](const Value& one) {
      return matches_any(one["sick"], value) && matches_any(one["fields"], name);
    });
    if (sign == signs.end()) {
      sign = std::find_if(signs.begin(), signs.end(), [&](const Value& one) {
        return one["healthy"].exists() && matches_any(one["fields"], name) && !matches_any(one["healthy"], value);
      });
    }
    if (sign == signs.end()) continue;
    const auto known = std::find_if(symptoms.begin(), symptoms.end(),
                                    [&](const Symptom& symptom) { return symptom.sign["code"] == (*sign)["code"]; });
    Symptom& symptom = known == symptoms.end() ? symptoms.emplace_back(Symptom{*sign, {}}) : *known;
    symptom.shown_by.push_back(field);
  }
  return symptoms;
}

}  // namespace aicr::gpu_host
