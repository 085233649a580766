#include "harness/support/gotemplate/functions.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/support/base/limits.h"
#include "harness/support/gotemplate/format.h"
#include "harness/support/yaml/writer.h"

namespace aicr::gotemplate {
namespace {

using yaml::Kind;
using Arguments = const Values&;

[[noreturn]] void wrong_type(const Value& value, std::string_view wanted) {
  throw CallError(fmt::format("needs {} but got {}; check the value, or guard it with 'if' or 'default'", wanted,
                              describe(value.kind())));
}

void require_room(std::size_t bytes) {
  if (bytes > limits::template_output_bytes) throw CallError("would build too much text; check its arguments");
}

const std::string& string_of(const Value& value) {
  if (!value.is_string()) wrong_type(value, "a string");
  return value.text();
}

std::int64_t integer_of(const Value& value) {
  if (value.kind() != Kind::integer) wrong_type(value, "an integer");
  return value.as_integer();
}

std::size_t length_of(const Value& value) {
  if (!value.is_string() && !value.is_list() && !value.is_map()) wrong_type(value, "a string, a list or a map");
  return value.is_string() ? value.text().size() : value.size();
}

std::size_t position_below(const Value& position, std::size_t bound) {
  const auto at = static_cast<std::size_t>(integer_of(position));
  if (at >= bound)
    throw CallError(fmt::format("got the position {}, which is out of range; check the length first", position.text()));
  return at;
}

Value index(Arguments arguments) {
  Value item = arguments[0];
  if (item.is_nothing()) wrong_type(item, "a list or a map");
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    if (item.is_map()) {
      item = Value(item[item.is_string_map() ? string_of(arguments[i]) : arguments[i].text()]);
    } else {
      const std::size_t at = position_below(arguments[i], length_of(item));
      item = item.is_list() ? Value(item.items()[at]) : Value::integer(static_cast<unsigned char>(item.text()[at]));
    }
  }
  return item;
}

Value slice(Arguments arguments) {
  const Value& whole = arguments[0];
  if (!whole.is_list() && (!whole.is_string() || arguments.size() == 4))
    wrong_type(whole, "a list, or a string and two positions");
  std::size_t end = length_of(whole);
  for (std::size_t i = arguments.size() - 1; i >= 2; --i) end = position_below(arguments[i], end + 1);
  const std::size_t begin = arguments.size() > 1 ? position_below(arguments[1], end + 1) : 0;
  if (whole.is_string()) return whole.text().substr(begin, end - begin);
  return Value::list(Values(whole.items().data() + begin, whole.items().data() + end), whole.where());
}

void require_comparable(const Value& a, const Value& b) {
  if (a.kind() == b.kind() && a.is_scalar()) return;
  throw CallError(
      fmt::format("cannot compare {} with {}; convert both with toString", describe(a.kind()), describe(b.kind())));
}

bool equal(const Value& a, const Value& b) {
  if (a.is_nothing() || b.is_nothing()) return a.is_nothing() && b.is_nothing();
  require_comparable(a, b);
  return a.kind() == Kind::real ? a.as_real() == b.as_real() : a == b;
}

bool less(const Value& a, const Value& b) {
  require_comparable(a, b);
  if (a.kind() == Kind::integer) return a.as_integer() < b.as_integer();
  return a.kind() == Kind::real ? a.as_real() < b.as_real() : string_of(a) < string_of(b);
}

bool at_most(const Value& a, const Value& b) { return less(a, b) || equal(a, b); }

Value equals_any(Arguments arguments) {
  return Value::boolean(
      std::any_of(arguments.begin() + 1, arguments.end(), [&](const Value& v) { return equal(arguments[0], v); }));
}

Value print_line(Arguments arguments) {
  Strings words;
  for (const Value& argument : arguments) words.push_back(print_value(argument));
  return join(words, " ") + "\n";
}

Value print_formatted(Arguments arguments) {
  return format_values(string_of(arguments[0]), Values(arguments.begin() + 1, arguments.end()));
}

std::string text_to_escape(Values arguments) {
  std::replace_if(
      arguments.begin(), arguments.end(), [](const Value& v) { return v.is_nothing(); }, Value("<no value>"));
  return print_values(arguments);
}

Value escape_html(Arguments arguments) {
  std::string text = replace_all(text_to_escape(arguments), "&", "&amp;");
  text = replace_all(replace_all(text, "<", "&lt;"), ">", "&gt;");
  text = replace_all(replace_all(text, "\"", "&#34;"), "'", "&#39;");
  return replace_all(text, std::string(1, '\0'), "\uFFFD");
}

Value escape_js(Arguments arguments) {
  const std::string text = text_to_escape(arguments);
  std::string result;
  for (std::string_view rest = text; !rest.empty();) {
    const char32_t c = take_code_point(rest);
    if (c == '\\' || c == '\'' || c == '"') result += '\\';
    if (c == '<' || c == '>' || c == '&' || c == '=' || (!is_printable(c) && c != 0x7F)) {
      result += fmt::format("\\u{:04X}", static_cast<std::uint32_t>(c));
    } else {
      append_code_point(result, c);
    }
  }
  return result;
}

Value escape_query(Arguments arguments) {
  const auto needs_it = [](char c) { return !is_alnum(c) && !contains("-_.~ ", {&c, 1}); };
  return replace_all(percent_encoded(text_to_escape(arguments), needs_it), " ", "+");
}

Value newline_and_indent(Arguments arguments) {
  const std::size_t width = position_below(arguments[0], limits::template_output_bytes);
  const std::string& text = string_of(arguments[1]);
  require_room(text.size() + width * static_cast<std::size_t>(1 + std::count(text.begin(), text.end(), '\n')));
  return "\n" + indent(text, std::string(width, ' '));
}

// Unlike Helm's, it keeps false, 0 and empty containers.
Value with_default(Arguments arguments) {
  const Value& value = arguments[1];
  return value.is_nothing() || (value.is_string() && value.text().empty()) ? arguments[0] : value;
}

Value quote(Arguments arguments) {
  Strings words;
  for (const Value& argument : arguments) {
    if (!argument.is_nothing()) words.push_back(go_quote(print_value(argument)));
  }
  return join(words, " ");
}

Value replace(Arguments arguments) {
  const std::string& from = string_of(arguments[0]);
  const std::string& to = string_of(arguments[1]);
  std::string_view text = string_of(arguments[2]);
  std::size_t places = from.empty() ? text.size() + 1 : 0;
  for (std::size_t at = 0; !from.empty() && (at = text.find(from, at)) != std::string_view::npos; at += from.size())
    ++places;
  require_room(text.size() + places * to.size());
  if (!from.empty()) return replace_all(text, from, to);
  std::string result = to;
  while (!text.empty()) {
    append_code_point(result, take_code_point(text));
    result += to;
  }
  return result;
}

Value truncate(Arguments arguments) {
  const std::string& text = string_of(arguments[1]);
  const auto size = static_cast<std::int64_t>(text.size());
  const std::int64_t count = std::clamp(integer_of(arguments[0]), -size, size);
  return count < 0 ? text.substr(static_cast<std::size_t>(size + count))
                   : text.substr(0, static_cast<std::size_t>(count));
}

const std::vector<Function>& all_functions() {
  constexpr std::size_t many = SIZE_MAX;
  static const std::vector<Function> functions{
      {"toYaml", 1, 1, [](Arguments a) { return Value(without_suffix(yaml::to_yaml(a[0]), "\n")); }},
      {"nindent", 2, 2, newline_and_indent},
      {"default", 2, 2, with_default},
      {"toString", 1, 1, [](Arguments a) { return Value(print_value(a[0])); }},
      {"quote", 0, many, quote},
      {"replace", 3, 3, replace},
      {"trimSuffix", 2, 2, [](Arguments a) { return Value(without_suffix(string_of(a[1]), string_of(a[0]))); }},
      {"trunc", 2, 2, truncate},
      {"and", 1, many, [](Arguments a) { return a.back(); }, false},
      {"or", 1, many, [](Arguments a) { return a.back(); }, true},
      {"not", 1, 1, [](Arguments a) { return Value::boolean(!is_truthy(a[0])); }},
      {"len", 1, 1, [](Arguments a) { return Value::count(length_of(a[0])); }},
      {"index", 1, many, index},
      {"slice", 1, 4, slice},
      {"printf", 1, many, print_formatted},
      {"print", 0, many, [](Arguments a) { return Value(print_values(a)); }},
      {"println", 0, many, print_line},
      {"eq", 2, many, equals_any},
      {"ne", 2, 2, [](Arguments a) { return Value::boolean(!equal(a[0], a[1])); }},
      {"lt", 2, 2, [](Arguments a) { return Value::boolean(less(a[0], a[1])); }},
      {"le", 2, 2, [](Arguments a) { return Value::boolean(at_most(a[0], a[1])); }},
      {"gt", 2, 2, [](Arguments a) { return Value::boolean(!at_most(a[0], a[1])); }},
      {"ge", 2, 2, [](Arguments a) { return Value::boolean(!less(a[0], a[1])); }},
      {"html", 0, many, escape_html},
      {"js", 0, many, escape_js},
      {"urlquery", 0, many, escape_query},
      {"call", 1, many, [](Arguments a) -> Value { wrong_type(a[0], "a function, which values cannot hold,"); }},
  };
  return functions;
}

}  // namespace

const Function* find_function(std::string_view name) {
  for (const Function& function : all_functions()) {
    if (function.name == name) return &function;
  }
  return nullptr;
}

Strings function_names() {
  Strings names;
  for (const Function& function : all_functions()) names.emplace_back(function.name);
  return names;
}

bool is_truthy(const Value& value) {
  if (value.kind() == Kind::boolean) return value.is_true();
  return value.is_number() ? value.as_real() != 0 : value.or_absent().exists();
}

}  // namespace aicr::gotemplate
