#include "harness/report/formats.h"

#include <algorithm>
#include <sstream>

#include <pugixml.hpp>

#include "harness/report/annotations.h"
#include "harness/report/causes.h"
#include "harness/report/findings.h"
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
  return yaml::to_pretty_json(findings_to_sarif(all_findings(report), not_covered(report.verdicts, true), report.tree));
}

std::string as_annotations(const Report& report) {
  return findings_to_github(all_findings(report), not_covered(report.verdicts, false));
}

std::string as_junit(const Report& report) { return checks_to_junit(report.command, report.verdicts); }

std::string as_markdown(const Report& report) {
  return Document()
      .title(fmt::format("{}: {}", report.command, name_of(verdict::overall_status(report.verdicts))))
      .add(verdicts_document(report))
      .add(failures_document(report))
      .add(not_covered_document(report.verdicts, true))
      .to_markdown();
}

// pugixml takes any bytes, and XML cannot hold all of them.
std::string fit_for_xml(std::string_view text) {
  std::string fit;
  while (!text.empty()) append_code_point(fit, markup_character(take_code_point(text)));
  return fit;
}

}  // namespace

Document verdicts_document(const Report& report) {
  const std::string& rules = report.rules_used["summary"].text();
  return status_table(status_rows(report.verdicts)).paragraph(rules.empty() ? "" : fmt::format("Rules: {}.", rules));
}

Document failures_document(const Report& report) {
  Findings findings = ranked(all_findings(report));
  // Warnings are what fails a strict run.
  const bool lists_warnings = !has_errors(findings) && verdict::overall_status(report.verdicts) == Status::failed;
  std::erase_if(findings, [&](const Finding& each) {
    return each.severity != (lists_warnings ? Severity::warning : Severity::error);
  });
  return Document().section(
      lists_warnings ? "Warnings" : "Errors",
      Document().list(cut_short(finding_lines(findings), most_markdown_items, "--format json lists them all")));
}

std::string checks_to_junit(const std::string& suite, const std::vector<verdict::Verdict>& checks) {
  pugi::xml_document document;
  pugi::xml_node tests = document.append_child("testsuites").append_child("testsuite");
  tests.append_attribute("name") = fit_for_xml(suite).c_str();
  tests.append_attribute("tests") = checks.size();
  std::map<std::string, std::size_t> counts;
  for (const verdict::Verdict& check : checks) {
    pugi::xml_node test = tests.append_child("testcase");
    test.append_attribute("classname") = fit_for_xml(suite).c_str();
    test.append_attribute("name") = fit_for_xml(check.name).c_str();
    if (check.status == Status::passed) {
      const std::string text = summary_line(check) + "\n" + not_covered_to_text({check}, true);
      test.append_child("system-out").text() = fit_for_xml(trim(text)).c_str();
      continue;
    }
    const char* element = check.status == Status::failed    ? "failure"
                          : check.status == Status::skipped ? "skipped"
                                                            : "error";
    ++counts[element];
    pugi::xml_node outcome = test.append_child(element);
    outcome.append_attribute("message") = fit_for_xml(summary_line(check)).c_str();
    outcome.text() = fit_for_xml(check.details.empty() ? findings_to_text(check.findings) : check.details).c_str();
  }
  tests.append_attribute("failures") = counts["failure"];
  tests.append_attribute("errors") = counts["error"];
  tests.append_attribute("skipped") = counts["skipped"];
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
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
