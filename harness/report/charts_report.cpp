#include "harness/report/charts_report.h"

#include "harness/base/wording.h"

namespace aicr::report {
namespace {

struct Section {
  Severity severity;
  std::string code;
  std::string heading;
  Findings shown;
  std::size_t count;

  std::size_t left_out() const { return count - shown.size(); }
};

std::vector<Section> sections_of(const Findings& findings, const Values& headings, std::size_t most,
                                 std::size_t most_notes) {
  std::vector<Section> sections;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    for (const Value& heading : headings) {
      Section section{severity, heading["code"].text(), heading["heading"].text(), {}, 0};
      for (const Finding& finding : findings) {
        if (finding.severity != severity || finding.code != section.code) continue;
        if (section.count++ < (severity == Severity::note ? most_notes : most)) section.shown.push_back(finding);
      }
      if (section.count > 0) sections.push_back(std::move(section));
    }
  }
  return sections;
}

std::string reach_of(const Finding& finding) {
  if (finding.recipes.empty() || finding.severity == Severity::note) return "";
  return fmt::format(
      " ({})", finding.recipes.size() == 1 ? finding.recipes.front() : count_of(finding.recipes.size(), "recipe"));
}

}  // namespace

std::string chart_findings_to_text(const Findings& findings, const Values& headings, bool whole) {
  std::string text;
  for (const Section& section : sections_of(findings, headings, whole ? SIZE_MAX : 30, whole ? SIZE_MAX : 8)) {
    text += fmt::format("{}{}: {} ({}) [{}]\n", text.empty() ? "" : "\n", name_of(section.severity), section.heading,
                        section.count, section.code);
    for (const Finding& finding : section.shown) {
      text += fmt::format("  {}{}{}\n", finding.where.known() ? finding.where.str() + ": " : "",
                          replace_all(finding.message, "\n", " "), reach_of(finding));
    }
    if (section.left_out() > 0) text += fmt::format("  ... and {} more; --all lists them\n", section.left_out());
  }
  return text;
}

std::string chart_check_to_markdown(const Check& check, const Values& headings, bool whole) {
  std::string text =
      fmt::format("**{}: {}.** {}\n", markdown_text(check.name), name_of(check.status), markdown_text(check.summary));
  for (const Section& section : sections_of(check.findings, headings, whole ? SIZE_MAX : 30, whole ? SIZE_MAX : 20)) {
    const bool folded = section.severity == Severity::note;
    text += folded ? fmt::format("\n<details><summary>{} ({})</summary>\n\n", section.heading, section.count)
                   : fmt::format("\n{} ({}):\n\n", section.heading, count_of(section.count, name_of(section.severity)));
    for (const Finding& finding : section.shown) {
      const std::string place = finding.where.known() ? finding.where.str() + ": " : "";
      text += fmt::format("- {}\n", markdown_text(place + finding.message + reach_of(finding)));
    }
    if (section.left_out() > 0) text += fmt::format("- and {} more\n", section.left_out());
    if (folded) text += "\n</details>\n";
  }
  return text;
}

}  // namespace aicr::report
