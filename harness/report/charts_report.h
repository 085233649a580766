// The findings of the chart checks under their headings, the most serious first.
#pragma once

#include <string>

#include "harness/report/check.h"

namespace aicr::report {

// `headings` is a list of {code, heading}. Unless `whole`, a long section is cut short.
std::string chart_findings_to_text(const Findings& findings, const Values& headings, bool whole);
// A section of a pull request's text, with the notes folded away.
std::string chart_check_to_markdown(const Check& check, const Values& headings, bool whole);

}  // namespace aicr::report
