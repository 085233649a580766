// What a diff tells beside its causes, in sentences that the text and the Markdown both show.
#pragma once

#include <string>
#include <vector>

#include "harness/change/diff/diff.h"
#include "harness/report/document.h"

namespace aicr::report {

// The recipes that come, go or are renamed, and the queries that are answered otherwise.
Items recipe_items(const diff::Diff& diff, bool whole);
// Each is a section, or empty. Unless `whole`, long lists are cut short.
Document recipes_part(const diff::Diff& diff, bool whole);
Document components_part(const diff::Diff& diff, bool whole);
Document other_edits_part(const diff::Diff& diff, bool whole);

// "recipes/base.yaml:4, 9 and main:recipes/eks.yaml:12 (removed)".
std::string lines_to_text(const diff::CitedLines& lines, std::size_t most_files);

// When there are many, those that change one section of a subject in the same recipes are told as one.
std::vector<diff::Cause> causes_to_tell(const diff::Diff& diff, bool whole);

}  // namespace aicr::report
