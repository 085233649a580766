// GoogleTest helpers for values and errors.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <ostream>
#include <string>

#include "harness/support/base/finding.h"
#include "harness/support/yaml/reader.h"
#include "harness/verdict/baseline/baseline.h"

namespace aicr::yaml {
// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name.
void PrintTo(const Value& value, std::ostream* out);
}  // namespace aicr::yaml

namespace aicr::test {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::StartsWith;

// An object, so that a std::string argument does not find std::data instead.
inline constexpr auto data = [](std::string_view yaml_text) { return yaml::read_text(yaml_text); };

// "code file.yaml:line: message", with the file's base name.
std::string brief(const Finding& finding);
Strings brief(const Findings& findings);
// Those of a command's JSON report.
Strings codes_in(const Value& report);
// "code component subject" for each, with no line and no sentence.
Strings identities(const Findings& findings);
// The baseline of a check that found these.
baseline::Baseline recorded(const std::string& check, const Findings& findings);
// The first finding of the Error that `action` throws, in brief; "no error" if it throws none.
std::string error_of(const std::function<void()>& action);

}  // namespace aicr::test
