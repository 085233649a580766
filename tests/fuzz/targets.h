// The parsers that the project wrote, each as a function of arbitrary bytes.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "harness/support/base/text.h"

namespace aicr::test {

// A constant of this type, in any source of this folder, adds a target. Its seeds stand in fixtures/fuzz/NAME.
struct FuzzTarget {
  FuzzTarget(const std::string& name, void (*run)(std::string_view));
};

// The parts of an input between its form feeds: `count` of them, of which the last may be empty.
Strings fuzz_parts(std::string_view input, std::size_t count);
// For a target with several readers, so that one's refusal does not keep the input from the others.
void read_or_refuse(const std::function<void()>& read);

Strings fuzz_target_names();
// Refusing the input is fine. Anything but an Error, or a broken promise such as the YAML round trip, is thrown on.
void run_fuzz_target(const std::string& name, std::string_view input);

}  // namespace aicr::test
