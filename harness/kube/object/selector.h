// Label selectors.
#pragma once

#include "harness/support/yaml/value.h"

namespace aicr::kube {

// A node selector, or the `matchLabels` of a selector.
bool has_labels(const Value& labels, const Value& wanted);
// One of the `matchExpressions` of a selector. `label` is the value of its key, or absent.
bool label_meets(const Value& expression, const Value& label);
// An empty selector matches everything.
bool matches(const Value& selector, const Value& labels);

}  // namespace aicr::kube
