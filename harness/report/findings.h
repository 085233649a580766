// Findings for people and for programs.
#pragma once

#include <string>

#include "harness/support/base/finding.h"
#include "harness/support/yaml/value.h"

namespace aicr::report {

// The place and message, the source line with a caret, and the recipes that it reaches.
std::string finding_to_text(const Finding& finding);
// The first `most`, and a count of the rest.
std::string findings_to_text(const Findings& findings, std::size_t most = 20);
// "PLACE: TEXT (CODE)" for each.
Strings finding_lines(const Findings& findings);

Value findings_to_value(const Findings& findings);

}  // namespace aicr::report
