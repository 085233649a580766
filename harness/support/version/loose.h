// Versions as tools print them and aicr's constraints read them: one to three numbers, and then any suffix.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace aicr::version {

struct Loose {
  std::array<std::uint64_t, 3> numbers{};  // Missing ones are 0.
  std::size_t precision = 0;               // How many were written.
  std::uint64_t build = 0;                 // N + 1 for the suffix "-gke.N", else 0.
  bool prerelease = false;                 // The suffix begins with '-'.
};

std::optional<Loose> parse_loose(std::string_view text);

// Compares only as many numbers as the shorter one has, so 1.34.2 equals 1.34.
std::strong_ordering compare_shared_numbers(const Loose& a, const Loose& b);
// Between two whole versions with equal numbers, the build decides.
std::strong_ordering compare_with_builds(const Loose& a, const Loose& b);

}  // namespace aicr::version
