#include "harness/support/base/text.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <utf8.h>

namespace aicr {
std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view without_prefix(std::string_view text, std::string_view prefix) {
  return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
}

std::string_view without_suffix(std::string_view text, std::string_view suffix) {
  return text.ends_with(suffix) ? text.substr(0, text.size() - suffix.size()) : text;
}

std::string_view after_last(std::string_view text, char separator) { return text.substr(text.rfind(separator) + 1); }

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; !from.empty() && (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

Strings split(std::string_view text, char separator) {
  Strings parts;
  for (std::size_t at = 0; (at = text.find(separator)) != std::string_view::npos; text.remove_prefix(at + 1)) {
    parts.emplace_back(text.substr(0, at));
  }
  parts.emplace_back(text);
  return parts;
}

Strings split_words(std::string_view text) {
  Strings words;
  while (!(text = trim(text)).empty()) {
    const auto length = static_cast<std::size_t>(std::find_if(text.begin(), text.end(), is_space) - text.begin());
    words.emplace_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return words;
}

Strings split_lines(std::string_view text) {
  return text.empty() ? Strings{} : split(without_suffix(text, "\n"), '\n');
}

std::string join(const Strings& parts, std::string_view separator) {
  std::string result;
  for (const std::string& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

std::string indent(std::string_view text, std::string_view prefix) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    if (text.front() != '\n') result += prefix;
    result += text.substr(0, length);
    text.remove_prefix(length);
  }
  return result;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && is_digit(text[1])) text.remove_prefix(1);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

bool glob_matches(std::string_view pattern, std::string_view text) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  for (; (star = pattern.find('*')) != std::string_view::npos; pattern.remove_prefix(star + 1)) {
    const std::size_t at = text.find(pattern.substr(0, star));
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + star);
  }
  return text.ends_with(pattern);
}

bool has(const Strings& list, std::string_view item) { return std::find(list.begin(), list.end(), item) != list.end(); }

void add_once(Strings& list, std::string_view item) {
  if (!has(list, item)) list.emplace_back(item);
}

void sort_unique(Strings& list) {
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

std::size_t first_invalid_utf8(std::string_view text) {
  // Only what is not ASCII needs decoding, and there is little of it.
  const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
  for (const char* end = text.begin(); end != text.end();) {
    const char* start = std::find_if_not(end, text.end(), is_ascii);
    end = std::find_if(start, text.end(), is_ascii);
    if (const char* invalid = utf8::find_invalid(start, end); invalid != end)
      return static_cast<std::size_t>(invalid - text.begin());
  }
  return std::string_view::npos;
}

char32_t take_code_point(std::string_view& text) {
  constexpr std::size_t longest_sequence = 4;
  if (first_invalid_utf8(text.substr(0, longest_sequence)) == 0) {
    text.remove_prefix(1);
    return U'\uFFFD';
  }
  const char* next = text.begin();
  const char32_t code_point = utf8::unchecked::next(next);
  text = {next, text.end()};
  return code_point;
}

void append_code_point(std::string& text, char32_t code_point) {
  utf8::unchecked::append(code_point, std::back_inserter(text));
}

std::size_t count_code_points(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) take_code_point(text);
  return count;
}

std::string percent_encoded(std::string_view text, const std::function<bool(char)>& needs_it) {
  std::string encoded;
  for (const char c : text)
    encoded += needs_it(c) ? fmt::format("%{:02X}", static_cast<unsigned char>(c)) : std::string(1, c);
  return encoded;
}

std::string shell_quote(std::string_view text) { return "'" + replace_all(text, "'", R"('\'')") + "'"; }

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (contains("\\`*_[]<>|&~#@$!", {&c, 1})) escaped += '\\';
    escaped += is_space(c) ? ' ' : c;
  }
  return escaped;
}

}  // namespace aicr
