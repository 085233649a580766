// Phrases for messages: counts, short lists and spelling suggestions.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "harness/support/base/text.h"

namespace aicr {

// "12,599".
std::string with_commas(std::size_t number);
// "1 query", "3 queries". The last word of `noun` takes the plural.
std::string count_of(std::size_t number, std::string_view noun);
// "a, b, c and 4 more".
std::string some_of(const Strings& items, std::size_t most = 3);
// The first `most`, and then an item such as "... and 4 more; --all shows them". One item too many stays instead.
template <typename Item>
std::vector<Item> cut_short(std::vector<Item> items, std::size_t most, std::string_view rest = "--all shows them") {
  if (items.size() <= most || items.size() == most + 1) return items;
  const std::string count = "... and " + with_commas(items.size() - most) + " more";
  items.resize(most);
  items.push_back({rest.empty() ? count : count + "; " + std::string(rest)});
  return items;
}
// At most `width` bytes, ending in "..." if cut.
std::string shorten(std::string_view whole, std::size_t width);
// What another program has said, fit to be quoted in a message.
std::string on_one_line(std::string_view text, std::size_t width = 400);
// Fills lines up to `width` columns, each after `prefix`, with a final line end.
std::string wrap(std::string_view text, std::string_view prefix, std::size_t width = 110);

// The candidate that `word` is most likely a slip for; empty if none is close.
std::string nearest(std::string_view word, const Strings& candidates);
// As `nearest`, where `word` may also be a name that is newer than the candidates: `cks` is no slip for `aks`.
std::string clearly_meant(std::string_view word, const Strings& candidates);
// "did you mean 'x'?" if one is close, else `otherwise`, else the list of candidates.
std::string suggest(std::string_view word, const Strings& candidates, std::string_view otherwise = {});

}  // namespace aicr
