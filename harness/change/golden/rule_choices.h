// The rule switches that an aicr was seen to follow. They stand with the goldens, which then hold without it too.
#pragma once

#include "harness/support/base/files.h"
#include "harness/support/yaml/value.h"

namespace aicr::golden {

// Absent if that folder of goldens has none. Throws Error for a damaged file.
Value read_rule_choices(const fs::path& folder);
// `flipped` are those that an aicr now follows otherwise than the tree and the stored ones say. Returns what it wrote.
Strings update_rule_choices(const fs::path& folder, const Value& flipped);

}  // namespace aicr::golden
