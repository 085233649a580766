// Finds which rule switches an aicr follows, from what it does.
#pragma once

#include "harness/recipe/engine/parity.h"

namespace aicr::engine {

struct Fit {
  Value rule_choices;  // The switches that it follows otherwise than the tree and the policy say.
  Parity parity;       // With those.
};

// Compares the harness with aicr, and where they differ keeps each flip of a switch that lessens the differences.
// `paths` consults no aicr. Throws Error if the tree does not load.
Fit fit_rules(const tree::TreePaths& paths, const ParityChecker& checker, const Extent& extent,
              const Value& first_choices = Value::map({}));

// The tree by the harness's own rules, with these switches.
tree::Catalog load_with(tree::TreePaths paths, const Value& choices);

// "with a and b, without c"; empty for no choices.
std::string choices_to_text(const Value& rule_choices);

}  // namespace aicr::engine
