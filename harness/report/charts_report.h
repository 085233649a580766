// The findings of the chart checks under their headings, the most serious first.
#pragma once

#include <string>

#include "harness/report/document.h"
#include "harness/verdict/conclude/conclude.h"

namespace aicr::report {

// Unless `whole`, a long section is cut short, and what could not be judged is only counted.
Document chart_findings(const verdict::Verdict& verdict, bool whole);
// With its status, and what it does not cover.
Document chart_verdict(const verdict::Verdict& verdict, bool whole);

}  // namespace aicr::report
