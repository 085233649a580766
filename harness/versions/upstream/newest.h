// Where a pinned version stands among those that are published.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace aicr::upstream {

struct Release {
  std::string version;
  std::string app_version{};  // Of what a chart installs. Shown, never compared.
  std::string created{};      // RFC 3339; tag lists have no dates.
  bool deprecated = false;
};
using Releases = std::vector<Release>;

enum class Jump { none, prerelease, patch, minor, major, renumbered };
std::string_view name_of(Jump jump);

enum class Numbering {
  semantic,    // As charts have it: a suffix after '-' marks a pre-release.
  same_shape,  // As images have it: "25.06-py3" is compared only with other tags like "N.N-py3".
};

struct Standing {
  std::optional<Release> pinned;  // As it is published, perhaps with or without a 'v'; none if it is not.
  // Not deprecated, and stable unless the pin is a pre-release that no stable release has passed.
  // None if nothing is, or the pin is no version.
  std::optional<Release> newest;
  Jump jump = Jump::none;
  std::optional<Release> newest_of_branch;  // With the pin's first number. Only a driver's is looked for.
  bool deprecated = false;                  // The last release says so, and to Helm that speaks for the whole chart.
  // The top of another run of numbers, where no dates tell which run is the current one.
  std::string other_numbering;
};

Standing assess(const std::string& pinned, const Releases& releases, Numbering numbering);

// False if either is no version.
bool is_older(std::string_view a, std::string_view b);

}  // namespace aicr::upstream
