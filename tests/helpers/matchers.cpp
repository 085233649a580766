#include "tests/helpers/matchers.h"

#include "harness/support/yaml/writer.h"
#include "harness/verdict/conclude/conclude.h"

void aicr::yaml::PrintTo(const Value& value, std::ostream* out) {
  *out << (value.exists() ? to_inline(value) : "(absent)");
}

namespace aicr::test {

std::string brief(const Finding& finding) {
  return fmt::format("{} {}: {}", finding.code, after_last(finding.where.str(), '/'), finding.text());
}

Strings brief(const Findings& findings) {
  Strings lines;
  for (const Finding& finding : findings) lines.push_back(brief(finding));
  return lines;
}

Strings codes_in(const Value& report) {
  Strings codes;
  for (const char* list : {"findings", "gaps"}) {
    for (const Value& finding : report[list].items()) add_once(codes, finding["code"].text());
  }
  return codes;
}

Strings identities(const Findings& findings) {
  Strings lines;
  for (const Finding& finding : findings)
    lines.push_back(join(split_words(fmt::format("{} {} {}", finding.code, finding.component, finding.subject)), " "));
  return lines;
}

baseline::Baseline recorded(const std::string& check, const Findings& findings) {
  return verdict::entries_to_record({.check = check, .findings = findings}, {});
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return brief(error.finding());
  }
  return "no error";
}

}  // namespace aicr::test
