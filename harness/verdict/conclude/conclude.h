// From what a check found to its status. No other code decides one.
#pragma once

#include <algorithm>

#include "harness/verdict/baseline/baseline.h"
#include "harness/verdict/conclude/result.h"
#include "harness/verdict/policy/policy.h"

namespace aicr::verdict {

enum class Status { passed, failed, skipped, bad_input, could_not_run };
std::string_view name_of(Status status);
// None for any other word.
std::optional<Status> status_named(std::string_view name);

// What a project accepts, and what it demands.
struct Terms {
  tree::TreePaths paths{};
  policy::Policy policy{};
  baseline::Baseline baseline{};  // From the file, a revision and, under a layer, the tree alone.
  bool strict = false;            // Warnings fail too.
  bool required = false;          // The check may not be skipped.
};

struct RecipeVerdict {
  std::string name;
  Status status = Status::passed;
  std::string reason{};  // The first thing that kept it from passing.
  Strings basis{};
  Views views{};
  Value fields{};
};

struct Verdict {
  std::string name;
  Status status = Status::passed;
  std::string summary{};
  Findings findings{};  // Those that nothing excuses, and the gaps. The most severe come first.
  Entries examined{};
  std::string details{};  // For people. If empty, the findings are shown.
  Value install_orders{};
  Entries extra{};

  Findings gaps{};
  Strings basis{};
  Strings not_covered{};
  std::vector<policy::Waived> waived{};
  Findings known{};  // Those that the baseline excuses.
  std::vector<RecipeVerdict> recipes{};
  bool counts_findings = false;
};

// Findings of one identity become one, with all their places. A check passes only if it examined something, has no gap,
// and has no error that the terms do not excuse.
Verdict conclude(const Result& result, const Terms& terms = {});
// Of a check that stopped.
Verdict conclude(std::string check, const Error& error);

// Bad input outranks a failure, and that a check which could not run. Nothing but skips is not a pass.
template <typename Part = Verdict>
Status overall_status(const std::vector<Part>& parts) {
  for (const Status status : {Status::bad_input, Status::failed, Status::could_not_run, Status::passed}) {
    if (std::ranges::any_of(parts, [&](const Part& part) { return part.status == status; })) return status;
  }
  return Status::skipped;
}

// "2 errors, 1 warning", or "no findings".
std::string severity_counts(const Findings& findings);
// What it examined, and how many findings were excused.
std::string summary_line(const Verdict& verdict);

}  // namespace aicr::verdict
