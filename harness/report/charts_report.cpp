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

std::string line_for(const Finding& finding, bool whole) {
  std::string line = replace_all(finding.text(), "\n", " ");
  if (finding.where.known()) line = finding.where.str() + ": " + line;
  const Strings& recipes = finding.recipes;
  if (!recipes.empty() && finding.severity != Severity::note)
    line += fmt::format(" ({})", recipes.size() == 1 ? recipes.front() : count_of(recipes.size(), "recipe"));
  Strings places;
  for (const Location& place : finding.other_places) places.push_back(place.str());
  if (!places.empty()) line += "; also at " + some_of(places, most_unless(whole, 1));
  return line;
}

}  // namespace

// Within one severity gaps come first, since they may hide more. Then the codes come as the table lists them.
Document chart_findings(const verdict::Verdict& verdict, bool whole) {
  constexpr std::size_t most_faults = 30;
  constexpr std::size_t most_notes = 8;
  std::map<std::tuple<Severity, bool, std::uint32_t, Code>, Strings> sections;
  for (const Finding& finding : verdict.findings) {
    const bool is_gap = std::ranges::any_of(verdict.gaps, [&](const Finding& gap) { return gap.code == finding.code; });
    const Value& entry = codes::table()[finding.code];
    const std::uint32_t rank = entry["owner"].text() == "charts" ? entry["summary"].where().line : UINT32_MAX;
    sections[{finding.severity, !is_gap, rank, finding.code}].push_back(line_for(finding, whole));
  }
  Document document;
  for (const auto& [key, lines] : sections) {
    const auto& [severity, is_fault, rank, code] = key;
    const bool is_note = severity == Severity::note;
    if (code == "not-examined" && is_note && !whole) {
      document.paragraph(fmt::format("note: {} could not be examined; `charts check --all` says why",
                                     count_of(lines.size(), "thing")));
      continue;
    }
    document.section(
        fmt::format("{}: {} ({}) [{}]", name_of(severity), codes::table()[code]["summary"].text(), lines.size(), code),
        Document().list(cut_short(lines, most_unless(whole, is_note ? most_notes : most_faults))), is_note);
  }
  if (const Strings simulation = Value::map(verdict.extra)["simulation"].item_texts(); !simulation.empty())
    document.section("On the simulated cluster", Document().list(simulation), true);
  return document;
}

Document chart_verdict(const verdict::Verdict& verdict, bool whole) {
  return Document()
      .paragraph(", with " + summary_line(verdict), fmt::format("{}: {}", verdict.name, name_of(verdict.status)))
      .add(chart_findings(verdict, whole))
      .add(not_covered_document({verdict}, true));
}

}  // namespace aicr::report
