#include "harness/support/yaml/layout.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/support/yaml/narrow.h"
#include "harness/support/yaml/writer.h"

namespace aicr::yaml {
namespace {

// As in AICR's .yamllint.yaml.
constexpr std::size_t widest_line = 200;

std::string indented_field(std::string_view key, const Value& value, std::size_t depth) {
  std::string line = fmt::format("{}: {}\n", key, to_inline(value));
  if (depth + line.size() <= widest_line) return line;
  return to_narrow_yaml(Value::map({{std::string(key), value}}), widest_line - depth);
}

}  // namespace

std::string_view preamble_of(std::string_view text) {
  std::size_t size = 0;
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', size)) {
    const std::string_view line = trim(text.substr(size, end - size));
    if (!line.empty() && !line.starts_with('#') && line != "---") break;
    size = end + 1;
  }
  return text.substr(0, size);
}

std::string stored_preamble(const fs::path& file) {
  if (!is_file(file)) return "";
  return std::string(preamble_of(read_source(file)->text));
}

std::string preamble_with(std::string_view stored, std::string_view heading) {
  const std::string_view preamble = preamble_of(stored);
  return fmt::format("{}{}", preamble, contains(preamble, heading) ? "" : heading);
}

std::string field_text(std::string_view key, const Value& value) { return indented_field(key, value, 0); }

std::string item_text(const Entries& fields, std::size_t depth) {
  // A map would sort the fields, so each is written alone, within braces so that it is quoted as it must be there.
  Strings parts;
  for (const Entry& field : fields) {
    const std::string braced = to_inline(Value::map({field}));
    parts.push_back(braced.substr(1, braced.size() - 2));
  }
  std::string line = fmt::format("{}- {{{}}}\n", std::string(depth, ' '), join(parts, ", "));
  if (line.size() <= widest_line) return line;
  const std::string margin(depth + 2, ' ');
  std::string lines;
  for (const Entry& field : fields) {
    const Values& items = field.value.items();
    if (items.size() < 2 || !std::ranges::all_of(items, &Value::is_map)) {
      lines += indent(indented_field(field.key, field.value, margin.size()), margin);
      continue;
    }
    lines += fmt::format("{}{}:\n", margin, field.key);
    for (const Value& item : items) lines += item_text(item.entries(), margin.size() + 2);
  }
  lines[depth] = '-';
  return lines;
}

std::string block_text(const Value& document) { return to_narrow_yaml(document, widest_line); }

}  // namespace aicr::yaml
