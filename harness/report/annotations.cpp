#include "harness/report/annotations.h"

#include <algorithm>
#include <map>

#include "harness/support/base/hash.h"
#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::report {
namespace {

// GitHub's limits.
constexpr std::size_t most_results = 25'000;
constexpr std::size_t longest_description = 1024;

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

Value text_of(const std::string& text) { return Value::map({{"text", text}}); }

// GitHub takes a path from the repository's root, and follows no links.
std::string path_in_repository(const fs::path& file) {
  std::error_code unknown;
  const fs::path real = fs::canonical(file, unknown);
  for (fs::path folder = real.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", unknown)) return real.lexically_relative(folder);
  }
  return file.lexically_normal();
}

Value sarif_location(const Location& where) {
  const Value line = Value::count(std::max(where.line, 1U));
  const std::size_t start = character_column(where);
  const std::size_t end = std::max(start, 1 + count_code_points(where.line_text()));
  const Value region = Value::map(
      {{"startLine", line}, {"startColumn", Value::count(start)}, {"endLine", line}, {"endColumn", Value::count(end)}});
  const Value artifact = Value::map({{"uri", uri_of(path_in_repository(where.file()))}});
  return Value::map({{"physicalLocation", Value::map({{"artifactLocation", artifact}, {"region", region}})}});
}

// A single result without a location makes GitHub refuse the whole file.
Finding placed_in_file(Finding finding, const fs::path& home) {
  if (is_file(finding.where.file())) return finding;
  if (finding.where.known()) finding.message.insert(0, finding.where.str() + ": ");
  finding.where = place_named(home);
  return finding;
}

// By these GitHub follows an alert from one commit to the next, so they hold no line number.
std::string fingerprint_of(const Finding& finding) {
  const Strings parts{finding.code.str(), finding.component, finding.subject, finding.cause,
                      std::string(trim(finding.where.line_text()))};
  return sha256_hex(join(parts, "\n")).substr(0, 16);
}

Value sarif_results(const Findings& findings, const fs::path& home) {
  Values results;
  std::map<std::string, std::size_t> repeats;
  for (const Finding& each : findings) {
    const Finding finding = placed_in_file(each, home);
    const std::string hash = fingerprint_of(finding);
    const std::string fingerprint = fmt::format("{}:{}", hash, ++repeats[hash + std::string(finding.where.file())]);
    results.push_back(Value::map({{"ruleId", finding.code.str()},
                                  {"level", name_of(finding.severity)},
                                  {"message", text_of(message_with_reach(finding))},
                                  {"locations", Value::list({sarif_location(finding.where)})},
                                  {"partialFingerprints", Value::map({{"primaryLocationLineHash", fingerprint}})},
                                  {"properties", Value::map({{"recipes", Value::strings(finding.recipes)}})}}));
  }
  return Value::list(std::move(results));
}

Value sarif_rules(const Findings& findings) {
  Strings names;
  for (const Finding& finding : findings) add_once(names, finding.code);
  Values rules;
  for (const std::string& code : names) {
    const auto described = [&](const char* field) {
      return text_of(shorten(codes::table()[code][field].or_else(code).text(), longest_description));
    };
    rules.push_back(Value::map({{"id", code},
                                {"shortDescription", described("summary")},
                                {"fullDescription", described("why")},
                                {"help", described("fix")}}));
  }
  return Value::list(std::move(rules));
}

}  // namespace

Value findings_to_sarif(Findings findings, Strings not_covered, const fs::path& tree) {
  if (findings.size() > most_results) {
    not_covered.push_back(fmt::format("this file: the {} of least severity, since GitHub takes no more",
                                      count_of(findings.size() - most_results, "finding")));
    std::ranges::stable_sort(findings, {}, &Finding::severity);
    findings.erase(findings.begin() + most_results, findings.end());
  }
  Values notifications;
  for (const std::string& line : not_covered)
    notifications.push_back(Value::map({{"level", "note"}, {"message", text_of("Not covered by " + line)}}));
  const Value invocation = Value::map({{"executionSuccessful", Value::boolean(true)},
                                       {"toolExecutionNotifications", Value::list(std::move(notifications))}});
  const Value driver = Value::map({{"name", "aicr-harness"}, {"rules", sarif_rules(findings)}});
  const Value run = Value::map({{"tool", Value::map({{"driver", driver}})},
                                {"invocations", Value::list({invocation})},
                                {"columnKind", "unicodeCodePoints"},
                                {"results", sarif_results(findings, tree / "registry.yaml")}});
  return Value::map({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                     {"version", "2.1.0"},
                     {"runs", Value::list({run})}});
}

std::string findings_to_github(const Findings& findings, const Strings& not_covered) {
  // A line end in a user's text would otherwise start a command of its own.
  const auto breaks_data = [](char c) { return c == '%' || c == '\n' || c == '\r'; };
  const auto breaks_property = [&](char c) { return breaks_data(c) || c == ':' || c == ','; };
  std::string text;
  Strings notes;
  for (const Finding& finding : findings) {
    const Location& where = finding.where;
    if (finding.severity == Severity::note) {
      notes.push_back(
          fmt::format("{}{} [{}]", where.known() ? where.str() + ": " : "", finding.text(), finding.code.str()));
      continue;
    }
    Strings properties;
    if (where.known()) properties.push_back("file=" + percent_encoded(where.file(), breaks_property));
    if (where.line > 0) properties.push_back(fmt::format("line={},col={}", where.line, character_column(where)));
    properties.push_back("title=" + finding.code.str());
    text += fmt::format("::{} {}::{}\n", name_of(finding.severity), join(properties, ","),
                        percent_encoded(message_with_reach(finding), breaks_data));
  }
  // GitHub shows ten notices a step, and lays each over every pull request, whatever that changes.
  const auto add_notice = [&](const char* title, const Strings& lines) {
    if (!lines.empty())
      text += fmt::format("::notice title={}::{}\n", title, percent_encoded(join(lines, "\n"), breaks_data));
  };
  add_notice("Notes", notes);
  add_notice("Not covered", not_covered);
  return text;
}

}  // namespace aicr::report
