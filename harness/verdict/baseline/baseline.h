// The findings that a project already had, one by one, so that only new ones fail it.
#pragma once

#include <compare>
#include <string>
#include <vector>

#include "harness/recipe/tree/tree.h"

namespace aicr::baseline {

constexpr std::string_view file_name = "aicr-harness-baseline.yaml";

// What stays the same of a finding while its lines move and its words change.
struct Identity {
  std::string code;
  std::string component;
  std::string subject;
  std::string file;  // Only for a finding that has no subject.

  std::string str() const;
  auto operator<=>(const Identity&) const = default;
};
Identity identity_of(const Finding& finding, const tree::TreePaths& paths);

// It excuses one finding of that identity and cause in the queries of `when`, unless that has become more severe.
struct Entry {
  std::string check;
  Identity identity;
  Severity severity = Severity::error;
  Location where{};  // Unknown unless it comes from the file.
  std::string cause{};
  Value when{};  // A condition of reach/conditions.h.

  bool is_unbounded = false;  // It lacks a reach, and no earlier tree is to give it one.

  // Release e475b89 wrote neither a reach nor a cause. Such an entry takes them from the tree that it was written for.
  bool lacks_reach() const { return !when.exists(); }
};
using Baseline = std::vector<Entry>;

// Puts `entries` in place of those of `check`. Unless the check was `whole`, the old ones that it did not find stay.
void record(Baseline& baseline, const std::string& check, const Baseline& entries, bool whole);

// A fault that two checks find in the same queries needs one entry, which is the more severe.
void remove_repeats(Baseline& baseline);

// Empty if there is no such file. Throws Error for a bad one.
Baseline load_baseline(const fs::path& file);
// Sorted, with an entry on one line where it fits, so that the changes of two branches merge. `preamble` is what the
// stored file opens with, such as a licence.
std::string to_text(Baseline baseline, std::string_view preamble = "");

}  // namespace aicr::baseline
