// How help lists the commands: under which heading, and in which order.
#pragma once

#include <string_view>

namespace aicr::cli {

struct HelpEntry {
  std::string_view heading;
  std::string_view word;       // The first of a command's name.
  std::string_view summary{};  // Only for a word that several commands share, or that needs a second.
};

// For a command such as "golden check". Throws std::logic_error if there is none.
const HelpEntry& help_entry_of(std::string_view command);
bool is_listed_before(std::string_view command, std::string_view other);

}  // namespace aicr::cli
