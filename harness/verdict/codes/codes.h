// Every code of every command. The table is data/OWNER.yaml, where the owner is the check that the code belongs to.
// An entry has a `kind` (by default `fault`), a `severity`, a `summary`, and says `why` and how to `fix` it.
// With `narrowsPass`, a finding that is no error names something that a pass does not cover.
// With `onlyNamed`, it is looked for in named recipes alone.
// `refusal` and `onlyWhenNew` are explained at their functions.
// `alsoFrom` names a second check that reports it, and `formerly` the codes that stored files may still have for it.
#pragma once

#include <optional>
#include <string_view>

#include "harness/support/base/finding.h"
#include "harness/support/yaml/value.h"

namespace aicr::codes {

enum class Kind {
  fault,    // Of the tree, in something that was examined. Only this kind can be excused.
  blocker,  // Of the tree, and it keeps something from being examined: a failure and a gap at once.
  failure,  // A comparison or a measurement that failed. It is mended, or accepted by a command of its own.
  gap,      // Something outside the tree keeps it from being examined.
  limit,    // What the check never claims to examine, or a remark. It fails nothing.
  input,    // Unusable flags or files of the user's own.
};

// From each code to its entry, with `owner`, `kind` and `waivable` filled in.
const Value& table();
// A code that the table lacks counts as a blocker.
Kind kind_of(std::string_view code);
Severity severity_of(std::string_view code);
// Lint's include their former names.
Strings reported_by(std::string_view check);
// The code that has taken the place of a former one. Any other name stays.
std::string current_name(std::string_view code);

// By its own mark, or as an error of a code that always leaves a gap. A warning says that the check went on regardless.
bool is_gap(const Finding& finding);
// One that is not the tree's doing.
bool is_outside_gap(const Finding& finding);

// aicr refuses a recipe. That leaves a gap, but one that can be recorded: the recipe then counts as not qualified.
bool is_refusal(const Finding& finding);
// It tells what a result rests on, and is a finding only where a change brings it.
bool is_only_when_new(std::string_view code);
// `finding` with the table's severity.
Finding rated(Finding finding);
// None for any other word than error, warning and note.
std::optional<Severity> severity_named(std::string_view name);

}  // namespace aicr::codes
