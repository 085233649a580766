// The one difference between releases of RE2 that the harness meets.
#pragma once

#include <re2/re2.h>

#include <string_view>

namespace aicr {

// From 2023 on RE2 takes Abseil's string_view, which in Debian's build is not the standard one.
inline re2::StringPiece regex_input(std::string_view text) { return {text.data(), text.size()}; }

}  // namespace aicr
