// A diff for people and for programs.
#pragma once

#include <string>

#include "harness/change/diff/diff.h"

namespace aicr::report {

// "93 named recipes (124 distinct, 11,979 queries)".
std::string reach_to_text(const diff::Reach& reach);
// "driver.version: 1 -> 2".
std::string difference_to_text(const yaml::Difference& difference);
// "gpu-operator values.driver.version: 1 -> 2", on one line.
std::string change_to_text(const diff::Change& change);
// What that line has no room for: the changed lines of a text, or the parts of a map of values.
Strings details_of(const diff::Change& change);
// Also with its own reach, where that is not the cause's.
std::string change_in_cause(const diff::Change& change, const diff::Cause& cause);
// The changes of a cause that are worth showing: its echoes only if it has nothing else.
std::vector<const diff::Change*> shown_changes(const diff::Cause& cause);

// Unless `whole`, long lists are cut short.
std::string cause_to_text(const diff::Cause& cause, bool whole);
// On one line, for when there are many.
std::string cause_in_brief(const diff::Cause& cause);
std::string reroutings_to_text(const diff::Diff& diff, bool whole);
std::string diff_to_text(const diff::Diff& diff, bool whole);
// "3 changes, reaching 12 named recipes".
std::string diff_summary(const diff::Diff& diff);

// One for each cause and rerouting.
Findings diff_to_findings(const diff::Diff& diff, Code code, Severity severity);
// The fields "causes", "reroutings", "recipesGained", "recipesLost" and "components".
Entries diff_to_fields(const diff::Diff& diff);

}  // namespace aicr::report
