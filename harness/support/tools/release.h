// The programs that projects publish with their releases. $AICR_HARNESS_MIRROR, if set, stands in place of "https://".
#pragma once

#include "harness/support/yaml/value.h"

namespace aicr::tools {

// This machine's, as Go names it.
std::string architecture();

// These throw Error (could not run), with the reason alone as its message.

// The text at `address`, trimmed.
std::string published_text(const std::string& address);

// The bytes of the program, once they match the project's checksum. `release` is that of a tool in data/tools.yaml.
// Nothing is written to disk.
std::string download_program(const std::string& name, const Value& release, std::string version);

}  // namespace aicr::tools
