#include "harness/change/golden/rule_choices.h"

#include "harness/change/golden/format.h"
#include "harness/support/yaml/layout.h"
#include "harness/support/yaml/writer.h"

namespace aicr::golden {
namespace {

constexpr std::string_view rules_file = "rules.golden.yaml";
constexpr std::string_view rules_kind = "GoldenRules";

}  // namespace

Value read_rule_choices(const fs::path& folder) {
  const fs::path file = (folder / rules_file).lexically_normal();
  if (!is_file(file)) return {};
  try {
    return read_golden(read_source(file), rules_kind).front()["rules"];
  } catch (const Error& error) {
    if (error.finding().code == "format-version") throw;
    fail("bad-golden", error.finding().where,
         "this file is damaged; delete it, and run `aicr-harness golden update` with AICR_BIN set");
  }
}

Strings update_rule_choices(const fs::path& folder, const Value& flipped) {
  if (flipped.size() == 0) return {};
  Value choices = read_rule_choices(folder).or_else(Value::map({}));
  // A stored one that is flipped again is back at what the tree implies.
  for (const Entry& rule : flipped.entries())
    choices = choices.with(rule.key, choices[rule.key].exists() ? Value() : rule.value);
  const std::string preamble = yaml::preamble_with(yaml::stored_preamble(folder / queries_file), marker);
  write_file(folder / rules_file, preamble + header_text(rules_kind) + yaml::to_yaml(Value::map({{"rules", choices}})));
  return {std::string(rules_file)};
}

}  // namespace aicr::golden
