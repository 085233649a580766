#include "harness/versions/upstream/newest.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <map>

#include "harness/support/base/text.h"
#include "harness/support/version/loose.h"
#include "harness/support/version/semantic.h"
#include "harness/versions/images/tag.h"

namespace aicr::upstream {
namespace {

using Numbers = std::array<std::uint64_t, 3>;

// No project skips this many majors, except to or from numbering by the calendar.
constexpr std::uint64_t numbering_gap = 10;

struct Parsed : version::Loose {
  std::string shape{};  // What must be equal for two versions to be compared.
  Strings stage{};      // Of a pre-release: "-rc10" and "-rc.10" both give "rc", "10".

  bool operator<(const Parsed& other) const {
    return version::Semantic{numbers, stage} < version::Semantic{other.numbers, other.stage};
  }
};

Strings stage_of(std::string_view suffix) {
  Strings parts;
  char previous = '.';
  for (const char c : lower(suffix.substr(0, suffix.find('+')))) {
    const bool goes_on = is_alnum(previous) && is_digit(previous) == is_digit(c);
    if (is_alnum(c) && !goes_on) parts.emplace_back();
    if (is_alnum(c)) parts.back() += c;
    previous = c;
  }
  return parts;
}

bool is_named_stage(const Strings& stage) { return !stage.empty() && images::names_prerelease(stage.front()); }

std::optional<Parsed> parse(std::string_view text, Numbering numbering) {
  if (numbering != Numbering::same_shape) {
    const std::optional<version::Loose> whole = version::parse_loose(text);
    if (!whole) return std::nullopt;
    return Parsed{*whole, "", whole->prerelease ? stage_of(text.substr(text.find('-'))) : Strings()};
  }
  const std::size_t begin = std::min(text.find_first_of("0123456789"), text.size());
  const std::size_t end = std::min(text.find_first_not_of("0123456789.", begin), text.size());
  const std::optional<version::Loose> inner = version::parse_loose(text.substr(begin, end - begin));
  if (!inner) return std::nullopt;
  Parsed parsed{*inner};
  std::string_view suffix = text.substr(end);
  if (const std::string_view first = suffix.substr(0, suffix.find('-', 1)); is_named_stage(stage_of(first))) {
    parsed.prerelease = true;
    parsed.stage = stage_of(first);
    suffix.remove_prefix(first.size());
  }
  parsed.shape = fmt::format("{}{}{}", text.substr(0, begin), std::string(inner->precision, '#'), suffix);
  return parsed;
}

std::optional<std::chrono::sys_days> day_of(const Release& release) {
  const Strings parts = split(release.created.substr(0, 10), '-');
  if (parts.size() != 3) return std::nullopt;
  const auto number = [&](std::size_t i) { return static_cast<unsigned>(parse_integer(parts[i]).value_or(0)); };
  const std::chrono::year_month_day day{std::chrono::year(static_cast<int>(number(0))), std::chrono::month(number(1)),
                                        std::chrono::day(number(2))};
  return day.ok() ? std::optional(std::chrono::sys_days(day)) : std::nullopt;
}

struct Candidate {
  Parsed parsed;
  const Release* release;
};

// Versions in rising order, with no wide gap between their majors.
struct Run {
  std::vector<Candidate> members;

  std::uint64_t lowest_major() const { return members.front().parsed.numbers[0]; }
  std::uint64_t highest_major() const { return members.back().parsed.numbers[0]; }

  // The day on which its top minor line began, which a backported patch does not move.
  std::optional<std::chrono::sys_days> top_line_began() const {
    const Numbers& top = members.back().parsed.numbers;
    return day_of(*std::find_if(members.begin(), members.end(), [&](const Candidate& c) {
                     return c.parsed.numbers[0] == top[0] && c.parsed.numbers[1] == top[1];
                   })->release);
  }

  std::uint64_t distance_to(std::uint64_t major) const {
    return major < lowest_major() ? lowest_major() - major : major - std::min(major, highest_major());
  }
};

std::vector<Run> runs_of(std::vector<Candidate> candidates) {
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const Candidate& a, const Candidate& b) { return a.parsed < b.parsed; });
  std::vector<Run> runs;
  for (const Candidate& candidate : candidates) {
    // Between two high majors a gap is only a pruned index; date stamps such as 20240101 are another matter.
    const std::uint64_t major = candidate.parsed.numbers[0];
    const std::uint64_t below = runs.empty() ? 0 : runs.back().highest_major();
    if (runs.empty() || (major - below >= numbering_gap && (below < numbering_gap || major / below >= numbering_gap)))
      runs.emplace_back();
    runs.back().members.push_back(candidate);
  }
  return runs;
}

// Null if dates do not tell. An index that was rebuilt has one day on all of its releases.
const Run* latest_run(const std::vector<Run>& runs) {
  std::multimap<std::chrono::sys_days, const Run*, std::greater<>> by_day;
  for (const Run& run : runs) {
    const auto day = run.top_line_began();
    if (!day) return nullptr;
    by_day.emplace(*day, &run);
  }
  const bool stands_out =
      by_day.size() == 1 || by_day.begin()->first - std::next(by_day.begin())->first > std::chrono::days(1);
  return stands_out ? by_day.begin()->second : nullptr;
}

Jump jump_between(const Parsed& from, const Parsed& to) {
  if (!(from < to)) return Jump::none;
  if (from.numbers[0] != to.numbers[0]) return Jump::major;
  if (from.numbers[1] != to.numbers[1]) return Jump::minor;
  return from.numbers == to.numbers && to.prerelease ? Jump::prerelease : Jump::patch;
}

std::optional<Release> find_pinned(const std::string& pinned, const Releases& releases) {
  std::optional<Release> respelt;
  for (const Release& release : releases) {
    if (release.version == pinned) return release;
    if (without_prefix(release.version, "v") == without_prefix(pinned, "v")) respelt = release;
  }
  return respelt;
}

Standing assess_stable(const std::string& pinned, const Releases& releases, Numbering numbering) {
  Standing standing;
  standing.pinned = find_pinned(pinned, releases);
  const std::optional<Parsed> own = parse(standing.pinned ? standing.pinned->version : pinned, numbering);
  std::vector<Candidate> candidates;
  for (const Release& release : releases) {
    const std::optional<Parsed> parsed = parse(release.version, numbering);
    if (own && parsed && !parsed->prerelease && parsed->shape == own->shape) candidates.push_back({*parsed, &release});
  }
  const std::vector<Run> runs = runs_of(std::move(candidates));
  if (runs.empty()) return standing;

  const std::uint64_t major = own->numbers[0];
  const Run* home = &*std::min_element(runs.begin(), runs.end(), [&](const Run& a, const Run& b) {
    return a.distance_to(major) < b.distance_to(major);
  });
  const Run* dated = latest_run(runs);
  const Run* current = dated != nullptr ? dated : home;
  if (dated == nullptr && runs.size() > 1 && numbering == Numbering::semantic)
    standing.other_numbering = (home == &runs.back() ? runs.front() : runs.back()).members.back().release->version;

  standing.deprecated = current->members.back().release->deprecated;
  for (const Candidate& candidate : current->members) {
    if (candidate.release->deprecated) continue;
    standing.newest = *candidate.release;
    // A chart that moved to a new repository may have left all of its old numbers behind.
    const bool left_behind =
        current->highest_major() < numbering_gap && major >= current->highest_major() + numbering_gap;
    standing.jump = current != home || left_behind ? Jump::renumbered : jump_between(*own, candidate.parsed);
  }
  return standing;
}

// Builds that are named by a commit or a date do not follow an alpha or a release candidate.
bool may_follow(const Parsed& own, const Parsed& other) {
  if (own.stage.empty() || other.stage.empty() || own.shape != other.shape) return false;
  return is_named_stage(other.stage) || other.stage.front() == own.stage.front();
}

}  // namespace

std::string_view name_of(Jump jump) {
  constexpr std::array<std::string_view, 6> names{"none", "prerelease", "patch", "minor", "major", "renumbered"};
  return names.at(static_cast<std::size_t>(jump));
}

Standing assess(const std::string& pinned, const Releases& releases, Numbering numbering) {
  Standing standing = assess_stable(pinned, releases, numbering);
  const std::optional<Parsed> own = parse(standing.pinned ? standing.pinned->version : pinned, numbering);
  if (!own || standing.jump != Jump::none) return standing;
  Parsed latest = *own;
  for (const Release& release : releases) {
    const std::optional<Parsed> parsed = parse(release.version, numbering);
    if (!parsed || release.deprecated || !may_follow(*own, *parsed) || *parsed < latest) continue;
    latest = *parsed;
    standing.newest = release;
  }
  standing.jump = jump_between(*own, latest);
  return standing;
}

bool is_older(std::string_view a, std::string_view b) {
  const std::optional<Parsed> first = parse(a, Numbering::semantic);
  const std::optional<Parsed> second = parse(b, Numbering::semantic);
  return first && second && *first < *second;
}

}  // namespace aicr::upstream
