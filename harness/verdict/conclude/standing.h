// How far a recipe is qualified, and on what evidence.
#pragma once

#include "harness/verdict/conclude/conclude.h"

namespace aicr::verdict {

// Each level includes those before it, but for the first two.
enum class Level { failed, not_qualified, resolved, checked, simulated, on_gpus };
std::string_view name_of(Level level);

struct Evidence {
  std::string check;
  Status status;
  std::string basis;  // What it rests on, or why there is none.
};

struct Standing {
  Level level = Level::resolved;
  std::vector<Evidence> evidence{};  // One for each check.
  Views views{};
};

// A check that does not run recipe by recipe covers every recipe that its errors do not reach.
Standing standing_of(const std::string& recipe, const std::vector<Verdict>& checks);

}  // namespace aicr::verdict
