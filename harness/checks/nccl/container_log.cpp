#include "harness/checks/nccl/container_log.h"

#include <re2/re2.h>

#include <utility>

#include "harness/support/base/finding.h"
#include "harness/support/base/regex.h"
#include "harness/support/yaml/json.h"

namespace aicr::nccl {
namespace {

std::optional<std::string> text_of_json_record(std::string_view line) {
  if (!trim(line).starts_with('{') || !contains(line, "\"log\"")) return std::nullopt;
  try {
    const Value text = yaml::read_json(line)["log"];
    return text.is_string() ? std::optional(text.text()) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

// F ends a line, and P is a part of one.
std::optional<std::string> text_of_cri_record(std::string_view line) {
  static const RE2 record(R"(\d{4}-\d\d-\d\dT\S+ std(?:out|err) ([FP])(?: (.*))?)", RE2::Latin1);
  std::string tag;
  std::string text;
  if (!RE2::FullMatch(regex_input(line), record, &tag, &text)) return std::nullopt;
  return tag == "F" ? text + "\n" : text;
}

}  // namespace

std::optional<ContainerLog> ContainerLog::recognise(std::string_view start) {
  if (!contains(start, "\"log\"") && !contains(start, " stdout ")) return std::nullopt;
  ContainerLog log;
  bool has_records = false;
  for (const std::string& line : split_lines(start)) {
    const std::optional<std::string> text = text_of_json_record(line);
    has_records = has_records || text || text_of_cri_record(line);
    log.keeps_line_ends_ = text && text->ends_with('\n');
    if (log.keeps_line_ends_) break;
  }
  return has_records ? std::optional(log) : std::nullopt;
}

std::string ContainerLog::unwrap(std::string_view records, bool are_the_last) {
  std::string printed = std::exchange(unfinished_line_, {});
  for (const std::string& line : split_lines(records)) {
    if (const std::optional<std::string> text = text_of_json_record(line)) {
      printed += *text;
      if (!keeps_line_ends_) printed += '\n';
    } else {
      printed += text_of_cri_record(without_suffix(line, "\r")).value_or(line + "\n");
    }
  }
  const std::size_t last_end = printed.rfind('\n');
  if (are_the_last || last_end == std::string::npos) return printed;
  unfinished_line_ = printed.substr(last_end + 1);
  printed.resize(last_end + 1);
  return printed;
}

}  // namespace aicr::nccl
