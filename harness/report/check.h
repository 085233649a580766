// Verdicts as text and as JSON.
#pragma once

#include <string>
#include <vector>

#include "harness/report/document.h"
#include "harness/support/base/finding.h"
#include "harness/support/yaml/value.h"
#include "harness/verdict/conclude/conclude.h"

namespace aicr::report {

using verdict::Status;

// One for each reason, however many checks give it.
Strings not_qualified_lines(const std::vector<verdict::Verdict>& checks, bool whole);
// What a pass does not cover, each line after its check's name. Unless `whole`, the details of components are counted.
Strings not_covered(const std::vector<verdict::Verdict>& checks, bool whole);
Document not_covered_document(const std::vector<verdict::Verdict>& checks, bool whole);
// Less the checks that were skipped, whose own lines say as much.
std::string not_covered_to_text(const std::vector<verdict::Verdict>& checks, bool whole);
// The name, status and summary of each.
Rows status_rows(const std::vector<verdict::Verdict>& checks);
Document status_table(Rows rows);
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
