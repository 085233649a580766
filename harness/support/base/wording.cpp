#include "harness/support/base/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "harness/support/base/credentials.h"

namespace aicr {
namespace {

// Insertions, deletions, replacements and swaps of neighbours each count one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string with_commas(std::size_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t at = digits.size(); at > 3;) digits.insert(at -= 3, ",");
  return digits;
}

std::string count_of(std::size_t number, std::string_view noun) {
  if (number == 1) return fmt::format("1 {}", noun);
  const bool takes_ies = noun.ends_with('y') && !noun.ends_with("ay") && !noun.ends_with("ey");
  if (takes_ies) return fmt::format("{} {}ies", with_commas(number), without_suffix(noun, "y"));
  return fmt::format("{} {}s", with_commas(number), noun);
}

std::string some_of(const Strings& items, std::size_t most) {
  if (items.size() <= most) return join(items, ", ");
  const Strings shown(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(most));
  return fmt::format("{} and {} more", join(shown, ", "), with_commas(items.size() - most));
}

std::string shorten(std::string_view whole, std::size_t width) {
  if (whole.size() <= width) return std::string(whole);
  // Once they are cut, credentials cannot be told for what they are.
  std::string text = without_credentials(whole);
  if (text.size() <= width) return text;
  std::size_t end = width - 3;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80) --end;
  return text.substr(0, end) + "...";
}

std::string on_one_line(std::string_view text, std::size_t width) {
  return shorten(join(split_words(text), " "), width);
}

std::string wrap(std::string_view text, std::string_view prefix, std::size_t width) {
  std::string result;
  std::string line;
  for (const std::string& word : split_words(text)) {
    if (!line.empty() && prefix.size() + line.size() + 1 + word.size() > width) {
      result.append(prefix).append(line).append("\n");
      line.clear();
    }
    line.append(line.empty() ? "" : " ").append(word);
  }
  return result.append(prefix).append(line).append("\n");
}

std::string nearest(std::string_view word, const Strings& candidates) {
  const std::string folded = lower(word);
  std::size_t best_distance = std::clamp<std::size_t>(word.size() / 3, 1, 3) + 1;
  std::string best;
  for (const std::string& candidate : candidates) {
    const std::size_t length_gap = std::max(candidate.size(), word.size()) - std::min(candidate.size(), word.size());
    if (candidate == word || length_gap >= best_distance) continue;
    if (const std::size_t distance = edit_distance(folded, lower(candidate)); distance < best_distance) {
      best_distance = distance;
      best = candidate;
    }
  }
  return best;
}

std::string clearly_meant(std::string_view word, const Strings& candidates) {
  std::string best = nearest(word, candidates);
  const std::string written = lower(word);
  const std::string meant = lower(best);
  if (edit_distance(written, meant) > (written.size() < 9 ? 1U : 2U)) return "";
  // Short names are often one letter apart.
  const bool has_other_letter =
      written.size() == meant.size() && !std::is_permutation(written.begin(), written.end(), meant.begin());
  return written.size() <= 4 && has_other_letter ? "" : best;
}

std::string suggest(std::string_view word, const Strings& candidates, std::string_view otherwise) {
  if (const std::string best = nearest(word, candidates); !best.empty()) return fmt::format("did you mean '{}'?", best);
  return otherwise.empty() ? "use one of " + some_of(candidates, 20) : std::string(otherwise);
}

}  // namespace aicr
