// Reads tar archives, so that no member's name or link can do harm.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace aicr::tarball {

struct Unpacked {
  std::map<std::string, std::string> files{};  // The regular ones, by their paths below the top folder.
  std::string fault{};                         // Why it cannot be read to its end; empty if it can.
};

// Writes the folders, files and links of an archive into a new folder, as the user's own. No link leads out of it.
// Returns why it could not.
std::string extract(const std::filesystem::path& file, const std::filesystem::path& folder);

// In memory. `limit` bounds the sum of the members' sizes. If `only` names a file, reading stops at it.
Unpacked unpack(std::string_view bytes, std::size_t limit, std::string_view only = {});

}  // namespace aicr::tarball
