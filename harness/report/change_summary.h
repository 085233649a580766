// The one summary of a change, in every format. It is to fit two screens.
#pragma once

#include "harness/change/diff/diff.h"
#include "harness/report/document.h"
#include "harness/verdict/conclude/conclude.h"

namespace aicr::report {

struct JudgedChange {
  std::string base;
  std::vector<verdict::Verdict> checks{};
  std::optional<diff::Diff> diff{};  // None if one of the trees does not load.
  Strings steps_back{};              // The pins and packages that go to an older version.
  Strings reached{};                 // The named recipes.
  Strings excuses{};
  Value rules_used{};
  fs::path tree{};  // Its folder.
};

// The verdict; what the change does; what is new; the excuses that it adds; what it mends; what was not covered.
Document change_summary(const JudgedChange& change, bool whole);
// The errors and warnings that the change brings, and the gaps that block it. Each once, the worst first.
Findings new_findings(const JudgedChange& change);
// In one of `formats`. In that of GitHub, only the annotations.
std::string change_as(const JudgedChange& change, const std::string& format, bool whole);

Document excuses_part(const Strings& excuses, bool whole);

}  // namespace aicr::report
