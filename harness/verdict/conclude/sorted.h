// A result's findings by what they mean for its status.
#pragma once

#include "harness/verdict/conclude/conclude.h"
#include "harness/verdict/novelty/novelty.h"

namespace aicr::verdict {

struct Sorted {
  Findings faults;  // With the policy's severities. A refusal is among them.
  Findings gaps;
  Findings others;  // Stated limits, failed comparisons, and what is wrong with the user's own files.

  void add(const Findings& findings, const policy::Policy& policy, const std::string& recipe = {});
};

Sorted sort_out(const Result& result, const policy::Policy& policy);
// A fault for each of `waivers` that covers nothing, if its code is among those that were run.
void add_stale_waivers(const std::string& check, const std::vector<policy::Waiver>& waivers,
                       const policy::Policy& policy, const Strings& codes_run, Sorted& sorted);
novelty::Side side_of(const Result& result, const Sorted& sorted, const reach::QuerySpace& space,
                      const tree::TreePaths& paths);

// Findings of one identity and cause become one, with all their places and their named recipes.
void merge_by_cause(Findings& findings, const tree::TreePaths& paths);
// The findings of each group become one.
void fold_groups(Findings& findings);

// Keeps the first of each, in their order.
void drop_repeats(Strings& texts);

}  // namespace aicr::verdict
