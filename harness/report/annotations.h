// Findings in the forms that code review tools lay over a change.
#pragma once

#include <string>

#include "harness/support/base/files.h"
#include "harness/support/base/finding.h"
#include "harness/support/yaml/value.h"

namespace aicr::report {

// A SARIF 2.1.0 log as GitHub takes it. A finding that is in no file is placed in the registry of `tree`.
Value findings_to_sarif(Findings findings, Strings not_covered, const fs::path& tree);

// GitHub Actions workflow commands, one for each error and warning, and one for all notes.
std::string findings_to_github(const Findings& findings, const Strings& not_covered);

}  // namespace aicr::report
