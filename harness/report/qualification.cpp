#include "harness/report/qualification.h"

#include <algorithm>

#include "harness/report/causes.h"
#include "harness/report/findings.h"
#include "harness/report/formats.h"
#include "harness/support/base/wording.h"

namespace aicr::report {
namespace {

constexpr std::size_t most_errors_a_check = 5;

Document grid_document(const Grid& grid) {
  if (grid.empty()) return {};
  Rows rows{{"Service"}};
  for (const auto& column : grid.begin()->second) rows.front().push_back(column.first);
  for (const auto& [service, row] : grid) {
    Strings& cells = rows.emplace_back(Strings{service});
    for (const auto& [accelerator, recipes] : row)
      cells.push_back(recipes.empty() ? "" : fmt::format("{} ({})", name_of(lowest_level(recipes)), recipes.size()));
  }
  return Document().table(rows).paragraph("Each cell gives the lowest level among its recipes, and their number.");
}

}  // namespace

Qualification qualify_recipes(std::string tree, std::vector<verdict::Verdict> checks, const resolve::Matrix& matrix) {
  Qualification qualification{std::move(tree), std::move(checks), {}};
  for (const auto& [name, query] : matrix.named)
    qualification.recipes.push_back(
        {verdict::standing_of(name, qualification.checks), name, matrix.recipe_for(query), matrix.axes.query(query)});
  return qualification;
}

Grid grid_of(const Qualification& qualification) {
  Grid grid;
  for (const RecipeStanding& standing : qualification.recipes)
    grid[standing.criteria[tree::service]][standing.criteria[tree::accelerator]].push_back(&standing);
  for (auto& row : grid) {
    for (const RecipeStanding& standing : qualification.recipes)
      row.second.try_emplace(standing.criteria[tree::accelerator]);
  }
  return grid;
}

Level lowest_level(const std::vector<const RecipeStanding*>& recipes) {
  Level lowest = Level::on_gpus;
  for (const RecipeStanding* standing : recipes) lowest = std::min(lowest, standing->level);
  return lowest;
}

std::string levels_to_text(const Qualification& qualification) {
  std::map<Level, std::size_t> counts;
  for (const RecipeStanding& standing : qualification.recipes) ++counts[standing.level];
  Strings parts;
  for (const auto& [level, count] : counts) parts.push_back(fmt::format("{} {}", count, name_of(level)));
  return count_of(qualification.recipes.size(), "named recipe") + (parts.empty() ? "" : ": " + join(parts, ", "));
}

Value qualification_to_value(const Qualification& qualification) {
  Values recipes;
  for (const RecipeStanding& standing : qualification.recipes) {
    Entries evidence;
    for (const verdict::Evidence& each : standing.evidence) evidence.push_back({each.check, name_of(each.status)});
    recipes.push_back(Value::map({{"name", standing.name},
                                  {"criteria", standing.criteria.to_value()},
                                  {"level", name_of(standing.level)},
                                  {"evidence", Value::map(std::move(evidence))}}));
  }
  return checks_to_value(qualification.checks)
      .with("recipes", Value::list(std::move(recipes)))
      .with("rulesUsed", qualification.rules_used);
}

std::string qualification_to_markdown(const Qualification& qualification) {
  const Report report{"qualify", qualification.checks, qualification.rules_used};
  return Document()
      .title(fmt::format("Qualification: {}", name_of(overall_status(qualification.checks))))
      .paragraph(levels_to_text(qualification) + ".")
      .add(verdicts_document(report))
      .add(grid_document(grid_of(qualification)))
      .add(failures_document(report))
      .add(not_covered_document(report.verdicts, true))
      .to_markdown();
}

std::string qualification_to_text(const Qualification& qualification, bool whole) {
  const auto key_of = [](const Finding& each) {
    return each.code.str() + " " + each.component + " " + (each.subject.empty() ? each.where.str() : each.subject) +
           " " + each.cause;
  };
  // A fault that two checks find is shown by the first that gives it its highest severity.
  std::map<std::string, std::pair<Severity, const verdict::Verdict*>> shown_by;
  for (const verdict::Verdict& check : qualification.checks) {
    for (const Finding& each : check.findings) {
      auto& first = shown_by.try_emplace(key_of(each), each.severity, &check).first->second;
      if (each.severity < first.first) first = {each.severity, &check};
    }
  }
  std::string text;
  for (const verdict::Verdict& check : qualification.checks) {
    // Warnings fail only a strict run.
    const bool warnings_fail = check.status == Status::failed && !has_errors(check.findings);
    Findings listed = ranked(check.findings);
    std::erase_if(listed, [&](const Finding& each) {
      const bool matters =
          each.severity <= (warnings_fail ? Severity::warning : Severity::error) || each.code == "baseline-mended";
      return (!matters && !whole) || shown_by.at(key_of(each)).second != &check;
    });
    // A diff reads better than its findings do.
    const bool use_details = !check.details.empty() && check.name == "goldens";
    const std::string block =
        use_details ? check.details : findings_to_text(listed, most_unless(whole, most_errors_a_check));
    if (!block.empty()) text += block + "\n";
  }
  return text + not_covered_to_text(qualification.checks, whole) + status_lines(qualification.checks) +
         rules_to_line(qualification.rules_used) +
         fmt::format("\n{}: {}\n", name_of(overall_status(qualification.checks)), levels_to_text(qualification));
}

}  // namespace aicr::report
