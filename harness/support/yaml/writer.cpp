#include "harness/support/yaml/writer.h"

#include <fmt/format.h>

#include <cmath>

#include "harness/support/yaml/narrow.h"
#include "harness/support/yaml/scalar.h"

namespace aicr::yaml {
namespace {

constexpr std::size_t longest_simple_key = 1000;  // YAML looks no further than 1,024 characters for a colon.

bool needs_escape(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || c == 0x2028 || c == 0x2029 || c == 0xFEFF ||
         (c >= 0xFFFD && c <= 0xFFFF);
}

bool has_unprintable(std::string_view text, std::string_view allowed) {
  while (!text.empty()) {
    const char first = text.front();
    if (first >= ' ' && first < 0x7F) {
      text.remove_prefix(1);
    } else if (needs_escape(take_code_point(text)) && allowed.find(first) == std::string_view::npos) {
      return true;
    }
  }
  return false;
}

bool can_be_plain(std::string_view text, bool in_flow) {
  if (could_be_retyped(text) || has_unprintable(text, "")) return false;
  if (contains("?:,[]{}#&*!|>'\"%@` ", text.substr(0, 1)) || text.ends_with(' ') || text.ends_with(':')) return false;
  if (text.starts_with("- ") || text.starts_with("---") || text.starts_with("...")) return false;
  if (in_flow && text.find_first_of(",[]{}?") != std::string_view::npos) return false;
  // The reader takes a bare colon and no-break space for a typing slip.
  return !contains(text, ": ") && !contains(text, " #") && !contains(text, ":\u00A0");
}

// Readers disagree about blocks that begin with blanks or end in blank lines, so those are quoted.
bool can_be_block(std::string_view text) {
  const std::string_view body = without_suffix(text, "\n");
  return contains(text, "\n") && !body.empty() && !is_space(body.front()) && !is_space(body.back()) &&
         !contains(body, " \n") && !contains(body, "\n\t") && !has_unprintable(body, "\n\t");
}

void write_escaped(std::string& out, char32_t c) {
  if (c == '"' || c == '\\') {
    out.append({'\\', static_cast<char>(c)});
  } else if (c == '\n' || c == '\t') {
    out += c == '\n' ? "\\n" : "\\t";
  } else if (needs_escape(c)) {
    out += fmt::format("\\u{:04X}", static_cast<std::uint32_t>(c));
  } else {
    append_code_point(out, c);
  }
}

void write_quoted(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) write_escaped(out, take_code_point(text));
  out += '"';
}

void write_string(std::string& out, std::string_view text, bool in_flow) {
  if (can_be_plain(text, in_flow)) {
    out += text;
  } else {
    write_quoted(out, text);
  }
}

void write_key(std::string& out, const Entry& entry, bool in_flow) {
  if (entry.key_is_string) {
    write_string(out, entry.key, in_flow);
  } else {
    out += entry.key;
  }
}

void write_inline(std::string& out, const Value& value, bool in_flow) {
  if (value.is_list() || value.is_map()) {
    out += value.is_list() ? '[' : '{';
    const char* separator = "";
    for (const Value& item : value.items()) {
      out += std::exchange(separator, ", ");
      write_inline(out, item, true);
    }
    for (const Entry& entry : value.entries()) {
      out += std::exchange(separator, ", ");
      write_key(out, entry, true);
      out += ": ";
      write_inline(out, entry.value, true);
    }
    out += value.is_list() ? ']' : '}';
  } else if (value.is_string()) {
    write_string(out, value.text(), in_flow);
  } else if (value.is_nothing()) {
    out += "null";
  } else if (!std::isfinite(value.as_real())) {
    out += std::isnan(value.as_real()) ? ".nan" : value.as_real() > 0 ? ".inf" : "-.inf";
  } else {
    out += value.text();
  }
}

constexpr std::size_t any_width = SIZE_MAX;

// Whether a linter would take what was written from `start` on.
bool is_narrow(std::string_view out, std::size_t start, std::size_t width) {
  if (width == any_width) return true;
  const std::size_t line_end = out.rfind('\n', start);
  const std::string_view written = out.substr(line_end == std::string_view::npos ? 0 : line_end + 1);
  for (std::size_t at = 0; at < written.size();) {
    const std::size_t end = std::min(written.find('\n', at), written.size());
    if (end - at > width) return false;
    at = end + 1;
  }
  return !contains(written, "\n\n\n\n") && !contains(written, "\t\n");
}

// Quoted, with a backslash at each line end. Lines end where the text's do, and else between words where they can.
void write_continued(std::string& out, std::string_view text, std::size_t depth, std::size_t width) {
  const std::size_t room = std::max<std::size_t>(width - std::min(width, depth + 10), 20);
  std::size_t used = room;
  out += '"';
  while (!text.empty()) {
    const char first = text.front();
    if (used >= room || (first == ' ' && used + 30 >= room)) {
      out.append("\\\n").append(depth, ' ');
      // A reader drops blanks that open a line.
      if (first == ' ') out += '\\';
      used = 0;
    }
    const std::size_t start = out.size();
    write_escaped(out, take_code_point(text));
    used = first == '\n' ? room : used + out.size() - start;
  }
  out += '"';
}

// aicr's choice of quotes, which shows where a manifest puts `toYaml` inside a string.
void write_string_as_aicr(std::string& out, std::string_view text) {
  const bool opens_with_sign =
      text.size() > 1 && contains("?:", text.substr(0, 1)) && text[1] != ' ' && !text.starts_with(":\u00A0");
  if (can_be_plain(text, false) || (opens_with_sign && can_be_plain(fmt::format("x{}", text.substr(1)), false))) {
    out += text;
  } else if (text != "-" && (could_be_retyped(text) || has_unprintable(text, ""))) {
    write_quoted(out, text);
  } else {
    out += fmt::format("'{}'", replace_all(text, "'", "''"));
  }
}

void write_scalar(std::string& out, const Value& value, std::size_t depth, std::size_t width) {
  const std::size_t start = out.size();
  const std::size_t margin = std::max<std::size_t>(depth, 2);
  const std::string& text = value.text();
  if (value.is_string() && can_be_block(text)) {
    out += text.ends_with('\n') ? "|\n" : "|-\n";
    out += indent(without_suffix(text, "\n"), std::string(margin, ' '));
  } else if (value.is_string()) {
    write_string_as_aicr(out, text);
  } else {
    write_inline(out, value, false);
  }
  if (value.is_string() && !is_narrow(out, start, width)) {
    out.resize(start);
    write_continued(out, text, margin, width);
  }
  out += '\n';
}

void write_block_key(std::string& out, const Entry& entry, std::size_t depth, std::size_t width) {
  const std::size_t start = out.size();
  if (entry.key_is_string) {
    write_string_as_aicr(out, entry.key);
  } else {
    out += entry.key;
  }
  const std::size_t length = out.size() - start;
  // A number or the opening of a continued text must fit after it.
  if (entry.key_is_string && depth + length + 30 > width) {
    out.resize(start);
    out += "? ";
    write_continued(out, entry.key, depth + 2, width);
    out.append("\n").append(depth, ' ');
  } else if (length > longest_simple_key) {
    out.insert(start, "? ").append("\n").append(depth, ' ');
  }
  out += ':';
}

// Writes `value` where the cursor stands; further lines begin at column `depth`.
void write_block(std::string& out, const Value& value, std::size_t depth, std::size_t width = any_width) {
  if (value.size() == 0) return write_scalar(out, value, depth, width);
  std::size_t margin = 0;
  for (const Value& item : value.items()) {
    out.append(std::exchange(margin, depth), ' ').append("- ");
    write_block(out, item, depth + 2, width);
  }
  for (const Entry& entry : value.entries()) {
    out.append(std::exchange(margin, depth), ' ');
    write_block_key(out, entry, depth, width);
    if (entry.value.size() == 0) {
      out += ' ';
    } else {
      out.append("\n").append(depth + 2, ' ');
    }
    write_block(out, entry.value, depth + 2, width);
  }
}

}  // namespace

std::string to_yaml(const Value& value) {
  std::string out;
  write_block(out, value, 0);
  return out;
}

std::string to_narrow_yaml(const Value& value, std::size_t width) {
  std::string out;
  write_block(out, value, 0, width);
  return out;
}

std::string to_yaml_stream(const Values& documents) {
  std::string out;
  for (const Value& document : documents) {
    if (!out.empty()) out += "---\n";
    write_block(out, document, 0);
  }
  return out;
}

std::string to_inline(const Value& value) {
  std::string out;
  write_inline(out, value, false);
  return out;
}

}  // namespace aicr::yaml
