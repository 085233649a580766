// Takes from a check's faults what a waiver, the baseline or an earlier tree excuses, query by query.
#pragma once

#include "harness/verdict/conclude/sorted.h"

namespace aicr::verdict {

struct Excused {
  Findings standing{};
  std::vector<policy::Waived> waived{};
  Findings known{};
  Findings uncompared{};  // An earlier tree could not have shown them. They are gaps if they would fail the check.
  std::vector<policy::Waived> newly_waived{};
  Findings newly_known{};
  Findings mended{};
  baseline::Baseline unneeded{};  // The check's own entries that no finding is.
};

Excused excuse_faults(const Result& result, const Sorted& sorted, const Terms& terms);

// Of a change. A gap or a failure that it does not bring is no fault of its own: in a recipe that it reaches it keeps
// the check from running, and elsewhere it is only told. Returns those.
Findings set_aside_old_gaps(const Result& result, Sorted& sorted, const Terms& terms);

}  // namespace aicr::verdict
