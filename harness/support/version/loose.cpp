#include "harness/support/version/loose.h"

#include <algorithm>
#include <charconv>

#include "harness/support/base/text.h"

namespace aicr::version {

std::optional<Loose> parse_loose(std::string_view text) {
  text = without_prefix(text, "v");
  const char* cursor = text.data();
  const char* const end = cursor + text.size();
  Loose version;
  for (std::uint64_t& number : version.numbers) {
    const auto [next, error] = std::from_chars(cursor, end, number);
    if (error != std::errc()) break;
    ++version.precision;
    if (const std::string_view suffix(next, end); suffix.starts_with("-gke."))
      version.build =
          static_cast<std::uint64_t>(std::max<std::int64_t>(parse_integer(suffix.substr(5)).value_or(-1), -1)) + 1;
    version.prerelease = next != end && *next == '-';
    if (next == end || *next == '-' || *next == '+') return version;
    if (*next != '.') break;
    cursor = next + 1;
  }
  return std::nullopt;
}

std::strong_ordering compare_shared_numbers(const Loose& a, const Loose& b) {
  for (std::size_t i = 0; i < std::min(a.precision, b.precision); ++i) {
    if (a.numbers[i] != b.numbers[i]) return a.numbers[i] <=> b.numbers[i];
  }
  return std::strong_ordering::equal;
}

std::strong_ordering compare_with_builds(const Loose& a, const Loose& b) {
  const std::strong_ordering order = compare_shared_numbers(a, b);
  return std::is_eq(order) && std::min(a.precision, b.precision) == a.numbers.size() ? a.build <=> b.build : order;
}

}  // namespace aicr::version
