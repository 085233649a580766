// The readings of a cluster snapshot, and constraints evaluated against them.
#pragma once

#include <string>
#include <string_view>

#include "harness/yaml/value.h"

namespace aicr::constraint {

// The subtype of the first measurement of `type`; absent if there is none.
const Value& find_subtype(const Value& snapshot, std::string_view type, std::string_view subtype);

// Why `name` is not of the form Type.subtype.key or Type.subtype[selector].key; empty if it is.
std::string fault_in_name(std::string_view name);

struct Evaluation {
  bool passed = false;
  std::string actual;
  std::string reason;  // Why it did not pass.
};

Evaluation evaluate(const Value& snapshot, std::string_view name, std::string_view expression);

}  // namespace aicr::constraint
