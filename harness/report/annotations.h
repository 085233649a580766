// Findings in the forms that code review tools lay over a change.
#pragma once

#include <string>

#include "harness/support/base/finding.h"
#include "harness/support/yaml/value.h"

namespace aicr::report {

// A SARIF 2.1.0 log. `rules` maps a code to its summary, why and fix; a code need not be in it.
Value findings_to_sarif(const Findings& findings, const Strings& not_covered);

// GitHub Actions workflow commands, one line for each finding.
std::string findings_to_github(const Findings& findings, const Strings& not_covered);

}  // namespace aicr::report
