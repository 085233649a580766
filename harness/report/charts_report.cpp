#include "harness/report/charts_report.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "harness/report/check.h"
#include "harness/report/formats.h"
#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::report {
namespace {

// The findings of one code and severity.
struct CodeSection {
  Severity severity = Severity::error;
  Code code{};
  std::string heading{};
  std::size_t count = 0;
  Strings lines{};

  std::size_t left_out() const { return count - lines.size(); }
};

std::string line_for(const Finding& finding, bool whole) {
  std::string line = replace_all(finding.text(), "\n", " ");
  if (finding.where.known()) line = finding.where.str() + ": " + line;
  const Strings& recipes = finding.recipes;
  if (!recipes.empty() && finding.severity != Severity::note)
    line += fmt::format(" ({})", recipes.size() == 1 ? recipes.front() : count_of(recipes.size(), "recipe"));
  Strings places;
  for (const Location& place : finding.other_places) places.push_back(place.str());
  if (!places.empty()) line += "; also at " + some_of(places, whole ? SIZE_MAX : 1);
  return line;
}

// Within one severity gaps come first, since they may hide more. Then the codes come as the table lists them.
std::vector<CodeSection> sections_of(const verdict::Verdict& verdict, bool whole, std::size_t most_notes) {
  constexpr std::size_t most_faults = 30;
  std::map<std::tuple<Severity, bool, std::uint32_t, Code>, CodeSection> ranked;
  for (const Finding& finding : verdict.findings) {
    const auto has_its_code = [&](const Finding& gap) { return gap.code == finding.code; };
    const bool is_gap = std::any_of(verdict.gaps.begin(), verdict.gaps.end(), has_its_code);
    const Value& entry = codes::table()[finding.code];
    const std::uint32_t rank = entry["owner"].text() == "charts" ? entry["summary"].where().line : UINT32_MAX;
    CodeSection& section = ranked[{finding.severity, !is_gap, rank, finding.code}];
    section.severity = finding.severity;
    section.code = finding.code;
    section.heading = entry["summary"].text();
    ++section.count;
    const std::size_t most = finding.severity == Severity::note ? most_notes : most_faults;
    if (whole || section.lines.size() < most) section.lines.push_back(line_for(finding, whole));
  }
  std::vector<CodeSection> sections;
  sections.reserve(ranked.size());
  for (auto& each : ranked) sections.push_back(std::move(each.second));
  return sections;
}

std::string section_to_text(const CodeSection& section) {
  std::string text =
      fmt::format("{}: {} ({}) [{}]\n", name_of(section.severity), section.heading, section.count, section.code);
  for (const std::string& line : section.lines) text += "  " + line + "\n";
  if (section.left_out() > 0) text += fmt::format("  ... and {} more; --all lists them\n", section.left_out());
  return text;
}

}  // namespace

std::string chart_check_to_text(const verdict::Verdict& verdict, bool whole) {
  Strings blocks;
  for (const CodeSection& section : sections_of(verdict, whole, 8)) {
    if (section.code == "not-examined" && section.severity == Severity::note && !whole) {
      blocks.push_back(fmt::format("note: {} could not be examined; `charts check --all` says why\n",
                                   count_of(section.count, "thing")));
    } else {
      blocks.push_back(section_to_text(section));
    }
  }
  return join(blocks, "\n");
}

std::string chart_check_to_markdown(const verdict::Verdict& verdict, bool whole) {
  std::string text = fmt::format("**{}: {}**, with {}\n", markdown_text(verdict.name), name_of(verdict.status),
                                 markdown_text(summary_line(verdict)));
  for (const CodeSection& section : sections_of(verdict, whole, 20)) {
    const bool folded = section.severity == Severity::note;
    text += folded ? fmt::format("\n<details><summary>{} ({})</summary>\n\n", section.heading, section.count)
                   : fmt::format("\n{} ({}):\n\n", section.heading, count_of(section.count, name_of(section.severity)));
    for (const std::string& line : section.lines) text += "- " + markdown_text(line) + "\n";
    if (section.left_out() > 0) text += fmt::format("- and {} more\n", section.left_out());
    if (folded) text += "\n</details>\n";
  }
  return text + not_covered_to_markdown({verdict});
}

}  // namespace aicr::report
