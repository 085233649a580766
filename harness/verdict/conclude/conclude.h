// From what a check found to its status. No other code decides one.
#pragma once

#include <algorithm>
#include <functional>

#include "harness/verdict/baseline/baseline.h"
#include "harness/verdict/conclude/result.h"
#include "harness/verdict/policy/policy.h"
#include "harness/verdict/reach/query_space.h"

namespace aicr::verdict {

enum class Status { passed, failed, skipped, bad_input, could_not_run };
std::string_view name_of(Status status);
// None for any other word.
std::optional<Status> status_named(std::string_view name);

// What the same check found in another tree.
struct Earlier {
  enum class Role {
    revision,  // What it has is old. It also gives a baseline entry that lacks a reach its own.
    upstream,  // The tree without its layer. What it has is old.
    origin,    // The commit that wrote such entries. It only gives them their reach.
  };

  Role role;
  std::string name;
  const reach::QuerySpace* space;
  tree::TreePaths paths;
  Result result;
  std::vector<policy::Waiver> waivers{};  // Its own, which may have been stale already.
};

// What a project accepts, and what it demands.
struct Terms {
  tree::TreePaths paths{};
  policy::Policy policy{};
  baseline::Baseline baseline{};
  bool strict = false;    // Warnings fail too.
  bool required = false;  // The check may not be skipped.
  // The tree's queries. They are asked for only where a reach decides.
  std::function<const reach::QuerySpace&()> space = reach::QuerySpace::empty;
  std::vector<Earlier> earlier{};
  // If a change is judged, and not the whole tree: the queries that it reaches.
  std::optional<reach::Queries> reached{};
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
  Findings known{};  // Those that the baseline or an earlier tree excuses.
  // These three are of a change: what it brings and a waiver or the baseline excuses, and what it mends.
  std::vector<policy::Waived> newly_waived{};
  Findings newly_known{};
  Findings mended{};
  Strings old_gaps{};  // And what was not examined before it either, in recipes that it does not reach.
  std::vector<LeftOut> not_qualified{};
  std::vector<RecipeVerdict> recipes{};
  bool counts_findings = false;
};

// Findings of one identity become one, with all their places. A check passes only if it examined something, has no gap,
// and has no error that the terms do not excuse.
Verdict conclude(const Result& result, const Terms& terms = {});
// What a baseline needs to excuse the faults that the terms do not. `stored` gives the conditions to keep.
baseline::Baseline entries_to_record(const Result& result, const Terms& terms, const baseline::Baseline& stored = {});
// Where a finding and the one that it follows from both stand, only that one stays.
void drop_consequences(std::vector<Verdict>& verdicts);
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
