// What is wrong with a tree's pins, by themselves and against what is published.
#pragma once

#include "harness/verdict/conclude/result.h"
#include "harness/versions/pins/pins.h"
#include "harness/versions/upstream/finder.h"

namespace aicr::pins {

// The code of a pin whose releases could not be read.
constexpr Code lookup_code = "lookup-failed";

// Versions that disagree or float, and mistakes in the policy's `pins`.
Findings audit_pins(const Survey& survey, const Pins& pins);

// Sets the standing of each version that is in effect, or is all that its pin has, and whose source is known.
// Releases that a rule forbids, or that lack an image for a recipe's OS, do not count as newer.
// A source that cannot be read is a finding, and the others are still read. The policy can leave sources out.
Findings look_up(const Survey& survey, Pins& pins, const upstream::Finder& finder);

// Of an audit of `pins`, which may be only some of the tree's. A lookup that failed is a gap.
verdict::Result audit_result(const Survey& survey, const Pins& pins, Findings findings, bool are_all_pins);
// Asks no server, and leaves pins that shadow the registry to lint.
verdict::Result check_pins(const Survey& survey);

std::size_t count_versions(const Pins& pins, const std::function<bool(const Version&)>& counts);
// How many have a newer release and are not held, once they are looked up.
std::size_t count_behind(const Pins& pins);

}  // namespace aicr::pins
