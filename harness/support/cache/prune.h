// Frees the space of what has not been used for a while: entries, by their first line, and downloads, by their recorded
// digest. Tools, running clusters and anything of the user's stay.
#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/support/base/files.h"

namespace aicr {

struct Pruned {
  std::size_t removed = 0;
  std::uintmax_t freed_bytes = 0;
  std::size_t kept = 0;
};

// With 0 days every entry goes.  Throws Error if it cannot.
Pruned prune_cache(std::int64_t unused_days);

}  // namespace aicr
