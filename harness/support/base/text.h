// Small operations on strings and lists of strings. None depends on the locale.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace aicr {

using Strings = std::vector<std::string>;

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
inline bool is_alnum(char c) { return is_digit(c) || is_letter(c); }
inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string::npos; }

std::string_view trim(std::string_view text);
std::string_view without_prefix(std::string_view text, std::string_view prefix);
std::string_view without_suffix(std::string_view text, std::string_view suffix);
// The part after the last `separator`, or all of it.
std::string_view after_last(std::string_view text, char separator);
std::string lower(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
Strings split(std::string_view text, char separator);
Strings split_words(std::string_view text);
// A final line end starts no further line.
Strings split_lines(std::string_view text);
std::string join(const Strings& parts, std::string_view separator);
// Puts `prefix` before each line that is not empty.
std::string indent(std::string_view text, std::string_view prefix);
// Decimal, with an optional sign.
std::optional<std::int64_t> parse_integer(std::string_view text);
// `*` stands for any run of characters.
bool glob_matches(std::string_view pattern, std::string_view text);

bool has(const Strings& list, std::string_view item);
void add_once(Strings& list, std::string_view item);
void sort_unique(Strings& list);
template <typename T>
void append(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

// The offset of the first byte that is not valid UTF-8, or npos.
std::size_t first_invalid_utf8(std::string_view text);
// Decodes the character at the front of `text` and removes it. A stray byte gives U+FFFD.
char32_t take_code_point(std::string_view& text);
void append_code_point(std::string& text, char32_t code_point);
std::size_t count_code_points(std::string_view text);
std::string percent_encoded(std::string_view text, const std::function<bool(char)>& needs_it);

// One word of a POSIX shell command, whatever `text` holds.
std::string shell_quote(std::string_view text);
// Text that Markdown shows as it is, on one line, also inside a table.
std::string markdown_text(std::string_view text);

}  // namespace aicr
