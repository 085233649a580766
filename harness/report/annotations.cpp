#include "harness/report/annotations.h"

#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::report {
namespace {

std::string uri_of(std::string_view path) {
  return (path.starts_with('/') ? "file://" : "") + percent_encoded(path, [](char c) {
           return !is_alnum(c) && !contains("/-._~", {&c, 1});
         });
}

// Both tools count characters, where a location counts bytes.
std::size_t character_column(const Location& where) {
  return 1 + count_code_points(where.line_text().substr(0, where.column > 0 ? where.column - 1 : 0));
}

std::string message_with_reach(const Finding& finding) {
  if (finding.recipes.empty()) return finding.text();
  return fmt::format("{}\nReaches {}: {}", finding.text(), count_of(finding.recipes.size(), "named recipe"),
                     some_of(finding.recipes));
}

Value text_of(const std::string& text) { return text.empty() ? Value() : Value::map({{"text", text}}); }

Value sarif_locations(const Location& where) {
  if (!where.known()) return {};
  const Value region = where.line == 0 ? Value()
                                       : Value::map({{"startLine", Value::count(where.line)},
                                                     {"startColumn", Value::count(character_column(where))}});
  const Value place =
      Value::map({{"artifactLocation", Value::map({{"uri", uri_of(where.file())}})}, {"region", region}});
  return Value::list({Value::map({{"physicalLocation", place}})});
}

}  // namespace

Value findings_to_sarif(const Findings& findings, const Strings& not_covered) {
  Strings codes;
  Values results;
  for (const Finding& finding : findings) {
    add_once(codes, finding.code);
    results.push_back(Value::map({{"ruleId", finding.code.str()},
                                  {"level", name_of(finding.severity)},
                                  {"message", text_of(message_with_reach(finding))},
                                  {"locations", sarif_locations(finding.where)},
                                  {"properties", Value::map({{"recipes", Value::strings(finding.recipes)}})}}));
  }
  Values notifications;
  for (const std::string& line : not_covered)
    notifications.push_back(Value::map({{"level", "note"}, {"message", text_of("Not covered by " + line)}}));
  const Value invocation = Value::map({{"executionSuccessful", Value::boolean(true)},
                                       {"toolExecutionNotifications", Value::list(std::move(notifications))}});
  const Value& rules = codes::table();
  Values described;
  for (const std::string& code : codes) {
    described.push_back(Value::map({{"id", code},
                                    {"shortDescription", text_of(rules[code]["summary"].text())},
                                    {"fullDescription", text_of(rules[code]["why"].text())},
                                    {"help", text_of(rules[code]["fix"].text())}}));
  }
  const Value driver = Value::map({{"name", "aicr-harness"}, {"rules", Value::list(std::move(described))}});
  const Value run = Value::map({{"tool", Value::map({{"driver", driver}})},
                                {"invocations", Value::list({invocation})},
                                {"columnKind", "unicodeCodePoints"},
                                {"results", Value::list(std::move(results))}});
  return Value::map({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                     {"version", "2.1.0"},
                     {"runs", Value::list({run})}});
}

std::string findings_to_github(const Findings& findings, const Strings& not_covered) {
  // A line end in a user's text would otherwise start a command of its own.
  const auto breaks_data = [](char c) { return c == '%' || c == '\n' || c == '\r'; };
  const auto breaks_property = [&](char c) { return breaks_data(c) || c == ':' || c == ','; };
  std::string text;
  for (const Finding& finding : findings) {
    const Location& where = finding.where;
    Strings properties;
    if (where.known()) properties.push_back("file=" + percent_encoded(where.file(), breaks_property));
    if (where.line > 0) properties.push_back(fmt::format("line={},col={}", where.line, character_column(where)));
    properties.push_back("title=" + finding.code.str());
    text += fmt::format("::{} {}::{}\n", finding.severity == Severity::note ? "notice" : name_of(finding.severity),
                        join(properties, ","), percent_encoded(message_with_reach(finding), breaks_data));
  }
  if (!not_covered.empty())
    text += fmt::format("::notice title=Not covered::{}\n", percent_encoded(join(not_covered, "\n"), breaks_data));
  return text;
}

}  // namespace aicr::report
