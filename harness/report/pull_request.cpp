#include "harness/report/pull_request.h"

#include <algorithm>

#include "harness/report/diff_report.h"
#include "harness/report/diff_story.h"
#include "harness/report/diff_title.h"
#include "harness/support/base/wording.h"
#include "harness/support/process/process.h"

namespace aicr::report {
namespace {

// A description is to fit two screens.
constexpr std::size_t most_causes_described = 7;
constexpr std::size_t most_causes_listed = 15;
constexpr std::size_t most_changes_described = 24;

Document cause_document(const diff::Cause& cause, std::size_t most_changes, bool whole) {
  const std::vector<const diff::Change*> shown = shown_changes(cause);
  const std::size_t room_for_details = most_changes / shown.size();
  Items changes;
  for (const diff::Change* change : shown) {
    changes.push_back({change_in_cause(*change, cause)});
    if (room_for_details > 2) changes.back().details = cut_short(details_of(*change), room_for_details - 2, "");
  }
  const std::string where =
      cause.lines.empty() ? "No one line of the tree" : lines_to_text(cause.lines, most_unless(whole, 2));
  return Document().paragraph(" reaches " + reach_to_text(cause.reach), where).list(cut_short(changes, most_changes));
}

Document causes_document(const std::vector<diff::Cause>& causes, bool whole) {
  Document document;
  if (!whole && causes.size() > most_causes_described) {
    Strings lines;
    for (const diff::Cause& cause : causes) lines.push_back(cause_in_brief(cause));
    return document.list(cut_short(lines, most_causes_listed, ""))
        .paragraph("With --all, each change is shown in full.");
  }
  for (const diff::Cause& cause : causes)
    document.add(cause_document(
        cause, most_unless(whole, std::min<std::size_t>(most_changes_described / causes.size(), 10)), whole));
  return document;
}

Strings run_commands(const diff::Runs& runs) {
  Strings commands;
  if (!runs.kwok.empty()) commands.push_back(command_line("kwok test", runs.kwok));
  for (const std::string& scenario : runs.gpu) commands.push_back(command_line("gpu run", {scenario}));
  return commands;
}

}  // namespace

std::string command_line(std::string_view command, const Strings& operands) {
  process::Command line{"aicr-harness", split_words(command)};
  append(line.arguments, operands);
  return line.str();
}

Document runs_document(const diff::Runs& runs, const std::string& lead) {
  std::string text = lead.empty() ? "" : " ";
  if (runs.configurations == 0)
    return Document().paragraph(text + "Nothing changes in what a named recipe deploys, so no run would try this.",
                                lead);
  const auto share = [&](std::size_t tried) { return tried == runs.configurations ? "all" : std::to_string(tried); };
  text += fmt::format("The change ships in {}. ", count_of(runs.configurations, "distinct configuration"));
  text += runs.kwok.empty()
              ? "No recipe that KWOK can run has one. "
              : fmt::format("On KWOK, {} will cover {}{}. ", count_of(runs.kwok.size(), "recipe"), share(runs.on_kwok),
                            runs.on_kwok < runs.configurations ? "; no named recipe that it can run has the rest" : "");
  if (runs.on_gpu > 0) {
    text += fmt::format("On GPUs, {} will cover {}.", count_of(runs.gpu.size(), "scenario"), share(runs.on_gpu));
  } else {
    text +=
        runs.gpu.empty() ? "No GPU scenario deploys one." : "On GPUs, only a scenario that sets the value tries it.";
  }
  for (const std::string& step : runs.preparations) text += " " + step;
  return Document().paragraph(text, lead).commands(run_commands(runs));
}

Value runs_to_value(const diff::Runs& runs) {
  return Value::map({{"configurations", Value::count(runs.configurations)},
                     {"kwok", Value::strings(runs.kwok)},
                     {"coveredOnKwok", Value::count(runs.on_kwok)},
                     {"gpu", Value::strings(runs.gpu)},
                     {"coveredOnGpu", Value::count(runs.on_gpu)},
                     {"preparations", Value::strings(runs.preparations).or_absent()}});
}

Document pull_request(const diff::Diff& diff, const diff::Runs& runs, const Remarks& remarks, bool whole) {
  return Document()
      .title(diff_title(diff))
      .paragraph(diff.empty() ? "What the recipes deploy stays the same." : diff_summary(diff) + ".")
      .add(remarks.opening)
      .add(recipes_part(diff, whole))
      .add(components_part(diff, whole))
      .section("What changes", causes_document(causes_to_tell(diff, whole), whole))
      .add(remarks.closing)
      .add(other_edits_part(diff, whole))
      .section("Runs that cover it", diff.empty() ? Document() : runs_document(runs));
}

}  // namespace aicr::report
