// How a generated file that users commit is laid out: the comments that open it, and lines that yamllint accepts.
#pragma once

#include <string>
#include <string_view>

#include "harness/support/base/files.h"
#include "harness/support/yaml/value.h"

namespace aicr::yaml {

// The comments and blank lines that open a file, such as a licence, with a `---` among them.
std::string_view preamble_of(std::string_view text);
// Empty if there is no such file.
std::string stored_preamble(const fs::path& file);
// The preamble of `stored`, followed by `heading` unless it holds that already.
std::string preamble_with(std::string_view stored, std::string_view heading);

// `key: value`, on one line if that fits and else with a line for each item.
std::string field_text(std::string_view key, const Value& value);
// An item of a list whose dashes stand `depth` columns in, on one line if that fits.
std::string item_text(const Entries& fields, std::size_t depth = 2);
std::string block_text(const Value& document);

}  // namespace aicr::yaml
