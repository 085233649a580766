// Verdicts as text and as JSON.
#pragma once

#include <string>
#include <vector>

#include "harness/support/base/finding.h"
#include "harness/support/yaml/value.h"
#include "harness/verdict/conclude/conclude.h"

namespace aicr::report {

using verdict::Status;

// What it examined, and how many findings were excused.
std::string summary_line(const verdict::Verdict& verdict);
// What a pass does not cover, each line after its check's name. Unless `whole`, the details of components are counted.
Strings not_covered(const std::vector<verdict::Verdict>& checks, bool whole);
std::string not_covered_to_text(const std::vector<verdict::Verdict>& checks, bool whole);
std::string status_lines(const std::vector<verdict::Verdict>& checks);
// The details of each, then those lines.
std::string checks_to_text(const std::vector<verdict::Verdict>& checks);
Value checks_to_value(const std::vector<verdict::Verdict>& checks);
// The line that says which rules were used; empty if no tree was loaded.
inline std::string rules_to_line(const Value& rules_used) {
  return rules_used.exists() ? "rules: " + rules_used["summary"].text() + "\n" : "";
}
inline Value text_or_null(const std::string& text) { return text.empty() ? Value::null() : Value(text); }

}  // namespace aicr::report
