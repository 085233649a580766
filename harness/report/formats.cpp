#include "harness/report/formats.h"

#include <algorithm>

#include "harness/report/annotations.h"
#include "harness/report/causes.h"
#include "harness/report/findings.h"
#include "harness/report/junit.h"
#include "harness/support/yaml/json.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::report {
namespace {

constexpr std::size_t most_markdown_items = 25;

Findings all_findings(const Report& report) {
  Findings findings;
  for (const verdict::Verdict& verdict : report.verdicts) append(findings, verdict.findings);
  return once_each(std::move(findings));
}

std::string as_text(const Report& report) { return checks_to_text(report.verdicts) + rules_to_line(report.rules_used); }

std::string as_json(const Report& report) {
  return yaml::to_pretty_json(checks_to_value(report.verdicts).with("rulesUsed", report.rules_used));
}

std::string as_sarif(const Report& report) {
  return yaml::to_pretty_json(findings_to_sarif(all_findings(report), not_covered(report.verdicts, true)));
}

std::string as_annotations(const Report& report) {
  return findings_to_github(all_findings(report), not_covered(report.verdicts, false));
}

std::string as_junit(const Report& report) { return checks_to_junit(report.command, report.verdicts); }

std::string as_markdown(const Report& report) {
  return fmt::format("## {}: {}\n\n", report.command, name_of(verdict::overall_status(report.verdicts))) +
         verdicts_to_markdown(report) + findings_to_markdown_list(report) + not_covered_to_markdown(report.verdicts);
}

}  // namespace

std::string verdicts_to_markdown(const Report& report) {
  std::string text = "| Check | Result | |\n|---|---|---|\n";
  for (const verdict::Verdict& verdict : report.verdicts) {
    const bool stands_out = verdict.status != Status::passed && verdict.status != Status::skipped;
    text += fmt::format("| {0} | {1}{2}{1} | {3} |\n", verdict.name, stands_out ? "**" : "", name_of(verdict.status),
                        markdown_text(summary_line(verdict)));
  }
  if (!report.rules_used.exists()) return text;
  return text + fmt::format("\nRules: {}.\n", markdown_text(report.rules_used["summary"].text()));
}

std::string findings_to_markdown_list(const Report& report) {
  Findings findings = ranked(all_findings(report));
  // Warnings are what fails a strict run.
  const bool lists_warnings = !has_errors(findings) && verdict::overall_status(report.verdicts) == Status::failed;
  std::erase_if(findings, [&](const Finding& each) {
    return each.severity != (lists_warnings ? Severity::warning : Severity::error);
  });
  if (findings.empty()) return "";
  std::string text = lists_warnings ? "\n### Warnings\n\n" : "\n### Errors\n\n";
  for (std::size_t i = 0; i < std::min(findings.size(), most_markdown_items); ++i) {
    const std::string place = findings[i].where.known() ? findings[i].where.str() + ": " : "";
    text += fmt::format("- {}\n", markdown_text(fmt::format("{}{} ({})", place, findings[i].text(), findings[i].code)));
  }
  if (findings.size() > most_markdown_items)
    text += fmt::format("- and {} more\n", findings.size() - most_markdown_items);
  return text;
}

std::string not_covered_to_markdown(const std::vector<verdict::Verdict>& checks) {
  std::string text;
  for (const std::string& line : not_covered(checks, true)) text += "- " + markdown_text(line) + "\n";
  return text.empty() ? "" : "\n### Not covered\n\n" + text;
}

const std::vector<Format>& formats() {
  static const std::vector<Format> all{
      {.name = "text", .write = as_text, .is_for_people = true},
      {.name = "json", .write = as_json},
      {.name = "markdown", .write = as_markdown, .is_for_people = true},
      {.name = "junit", .write = as_junit},
      {.name = "sarif", .write = as_sarif, .shows_status = false},
      {.name = "github", .write = as_annotations, .is_for_people = true, .shows_status = false}};
  return all;
}

Strings format_names() {
  Strings names;
  for (const Format& format : formats()) names.push_back(format.name);
  return names;
}

const Format& format_named(std::string_view name) {
  const auto found =
      std::find_if(formats().begin(), formats().end(), [&](const Format& each) { return each.name == name; });
  return found == formats().end() ? formats().front() : *found;
}

}  // namespace aicr::report
