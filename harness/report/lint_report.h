// Lint's findings, and the table of codes, for people.
#pragma once

#include <string>

#include "harness/support/base/finding.h"
#include "harness/support/yaml/value.h"

namespace aicr::report {

struct LintView {
  Severity listed = Severity::error;  // Findings less severe than this are folded into counts.
  Strings only{};                     // If not empty, these codes are listed and all others are folded.
  std::string command{};              // The command line that a next step extends.
};

std::string lint_to_text(const Findings& findings, const LintView& view);

std::string code_to_text(const std::string& code);
// These take codes::table(), or a part of it, and group it by owner. The first gives each code a line.
std::string codes_to_text(const Value& table);
// The codes of docs/reference.md.
std::string codes_to_markdown(const Value& table);

}  // namespace aicr::report
