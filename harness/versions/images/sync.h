// Holds the images in a set of files to a list of versions.
#pragma once

#include <vector>

#include "harness/support/base/finding.h"
#include "harness/support/edit/edit.h"
#include "harness/verdict/conclude/result.h"
#include "harness/versions/images/version_list.h"

namespace aicr::images {

struct Sync {
  std::size_t images = 0;     // Those of the list that the files have.
  std::size_t mentions = 0;   // Of those.
  std::size_t unmatched = 0;  // Variables of a script that fit no image.
  Findings doubts;            // Warnings of those variables, and of words that may be images and were left alone.
  Findings stale;             // One for each mention that `edits` bring up to date.
  Findings unmapped;          // Such variables, where an image of the files is likely to be meant.
  Findings problems;          // What no edit can mend. If there are any, there are no edits.
  edit::FileEdits edits;
};

// Writes nothing. The edits are confirmed by reading their result. Throws Error if they cannot be made, unless it
// `only_checks`.
Sync plan_sync(const std::vector<Wanted>& list, const std::vector<SourcePtr>& sources, bool only_checks = false);

// Mentions that are out of step are findings only if nothing is to be written.
verdict::Result sync_result(const Sync& sync, std::size_t files, bool only_checks);

}  // namespace aicr::images
