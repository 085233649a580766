#include "harness/report/check.h"

#include <algorithm>

#include "harness/report/findings.h"
#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"

namespace aicr::report {

namespace {

Value waived_to_value(const std::vector<policy::Waived>& waived) {
  Values items;
  for (const policy::Waived& each : waived) {
    const Value finding = findings_to_value({each.finding}).items().front();
    items.push_back(finding.with("reason", each.waiver.reason).with("removeWhen", each.waiver.remove_when));
  }
  return Value::list(std::move(items));
}

Value recipes_to_value(const std::vector<verdict::RecipeVerdict>& recipes) {
  Values items;
  for (const verdict::RecipeVerdict& recipe : recipes) {
    Entries fields{{"name", recipe.name},
                   {"result", name_of(recipe.status)},
                   {"reason", Value(recipe.reason).or_absent()},
                   {"basis", join(recipe.basis, "; ")},
                   {"placements", recipe.views.placements},
                   {"chain", recipe.views.chain}};
    append(fields, recipe.fields.entries());
    items.push_back(Value::map(std::move(fields)));
  }
  return Value::list(std::move(items));
}

Strings not_covered_by(const verdict::Verdict& check, bool whole) {
  Strings lines;
  if (!check.not_covered.empty()) lines.push_back(join(check.not_covered, "; "));
  append(lines, check.old_gaps);
  Strings details;
  Strings components;
  for (const Findings* findings : {&check.findings, &check.known}) {
    for (const Finding& finding : *findings) {
      if (finding.severity == Severity::error || !codes::table()[finding.code]["narrowsPass"].is_true()) continue;
      const bool is_detail = !whole && finding.severity == Severity::note && !finding.component.empty();
      add_once(is_detail ? details : lines, finding.message);
      if (is_detail) add_once(components, finding.component);
    }
  }
  if (!details.empty())
    lines.push_back(fmt::format("{} of {}", count_of(details.size(), "detail"), some_of(components, 4)));
  return lines;
}

Strings named_lines(const verdict::Verdict& check, bool whole) {
  Strings lines = not_covered_by(check, whole);
  for (std::string& line : lines) line.insert(0, check.name + ": ");
  return lines;
}

Document not_covered_section(const Strings& lines) { return Document().section("Not covered", Document().list(lines)); }

}  // namespace

Strings not_qualified_lines(const std::vector<verdict::Verdict>& checks, bool whole) {
  Strings lines;
  for (const verdict::Verdict& check : checks) {
    for (const verdict::LeftOut& each : check.not_qualified) {
      add_once(lines, fmt::format("{} not qualified ({}), since {}", count_of(each.recipes.size(), "recipe"),
                                  some_of(each.recipes, most_unless(whole, 3)), each.reason));
    }
  }
  return lines;
}

Strings not_covered(const std::vector<verdict::Verdict>& checks, bool whole) {
  Strings lines = not_qualified_lines(checks, whole);
  for (const verdict::Verdict& check : checks) append(lines, named_lines(check, whole));
  return lines;
}

std::string not_covered_to_text(const std::vector<verdict::Verdict>& checks, bool whole) {
  Strings lines = not_qualified_lines(checks, whole);
  for (const verdict::Verdict& check : checks) {
    if (check.status != Status::skipped) append(lines, named_lines(check, whole));
  }
  return lines.empty() ? "" : not_covered_section(lines).to_text() + "\n";
}

Document not_covered_document(const std::vector<verdict::Verdict>& checks, bool whole) {
  return not_covered_section(not_covered(checks, whole));
}

Rows status_rows(const std::vector<verdict::Verdict>& checks) {
  Rows rows;
  for (const verdict::Verdict& check : checks)
    rows.push_back({check.name, std::string(name_of(check.status)), summary_line(check)});
  return rows;
}

Document status_table(Rows rows) {
  rows.insert(rows.begin(), {"Check", "Result", "Rests on"});
  return Document().table(std::move(rows), 1);
}

std::string status_lines(const std::vector<verdict::Verdict>& checks) { return rows_to_text(status_rows(checks)); }

std::string checks_to_text(const std::vector<verdict::Verdict>& checks) {
  std::string text;
  for (const verdict::Verdict& check : checks) {
    const std::string details = check.details.empty() ? findings_to_text(check.findings) : check.details;
    if (!details.empty()) text += details + "\n";
  }
  return text + not_covered_to_text(checks, false) + status_lines(checks);
}

Value checks_to_value(const std::vector<verdict::Verdict>& checks) {
  Findings findings;
  Findings gaps;
  Findings known;
  std::vector<policy::Waived> waived;
  Entries examined;
  Entries fields;
  Values summaries;
  Strings not_qualified;
  for (const verdict::Verdict& check : checks) {
    append(findings, check.findings);
    append(examined, check.examined);
    append(gaps, check.gaps);
    append(known, check.known);
    for (const verdict::LeftOut& each : check.not_qualified) append(not_qualified, each.recipes);
    append(waived, check.waived);
    if (!check.recipes.empty()) fields.push_back({"recipes", recipes_to_value(check.recipes)});
    if (check.install_orders.exists()) fields.push_back({"installOrder", check.install_orders});
    append(fields, check.extra);
    Strings uncovered = not_qualified_lines({check}, true);
    append(uncovered, not_covered_by(check, true));
    summaries.push_back(Value::map({{"name", check.name},
                                    {"result", name_of(check.status)},
                                    {"summary", summary_line(check)},
                                    {"basis", Value::strings(check.basis)},
                                    {"notCovered", Value::strings(uncovered)},
                                    {"examined", Value::map(check.examined)}}));
  }
  sort_unique(not_qualified);
  append(fields, {{"result", name_of(overall_status(checks))},
                  {"checks", Value::list(std::move(summaries))},
                  {"findings", findings_to_value(findings)},
                  {"gaps", findings_to_value(gaps)},
                  {"waived", waived_to_value(waived)},
                  {"alreadyInBaseline", findings_to_value(known)},
                  {"notQualified", Value::strings(not_qualified).or_absent()},
                  {"examined", Value::map(std::move(examined))}});
  return Value::map(std::move(fields));
}

}  // namespace aicr::report
