#include "harness/report/qualification.h"

#include <algorithm>

#include "harness/report/causes.h"
#include "harness/report/findings.h"
#include "harness/report/formats.h"
#include "harness/support/base/wording.h"

namespace aicr::report {
namespace {

constexpr std::size_t most_errors_a_check = 5;

Evidence evidence_of_own_run(const verdict::Verdict& check, RecipeStanding& standing) {
  std::optional<Evidence> worst;
  for (const verdict::RecipeVerdict& recipe : check.recipes) {
    if (recipe.name != standing.name) continue;
    append(standing.figures, recipe.fields["figures"].item_texts());
    standing.placements = standing.placements.or_else(recipe.fields["placements"].or_absent());
    standing.chain = standing.chain.or_else(recipe.fields["chain"].or_absent());
    const bool is_worse = !worst || worst->status == Status::passed || recipe.status == Status::failed;
    if (is_worse) worst = {check.name, recipe.status, recipe.basis.empty() ? recipe.reason : join(recipe.basis, "; ")};
  }
  return worst.value_or(Evidence{check.name, Status::skipped, "not run for this recipe"});
}

Evidence evidence_of_tree_check(const verdict::Verdict& check, const std::string& recipe) {
  if (check.status == Status::passed || check.status == Status::skipped)
    return {check.name, check.status, summary_line(check)};
  // An error that names no recipe, such as a missing golden, leaves none of them shown to be sound.
  bool placed = has_errors(check.findings);
  std::size_t errors = 0;
  for (const Finding& finding : check.findings) {
    if (finding.severity != Severity::error) continue;
    placed = placed && !finding.recipes.empty();
    errors += has(finding.recipes, recipe) ? 1U : 0U;
  }
  if (errors > 0) return {check.name, check.status, fmt::format("reached by {}", count_of(errors, "error"))};
  if (placed) return {check.name, Status::passed, "none of its errors reaches this recipe"};
  return {check.name, check.status == Status::failed ? Status::could_not_run : check.status, summary_line(check)};
}

Level level_of(const std::vector<Evidence>& evidence) {
  const auto any = [&](Status status, std::string_view check) {
    return std::any_of(evidence.begin(), evidence.end(),
                       [&](const Evidence& e) { return e.status == status && (check.empty() || e.check == check); });
  };
  if (any(Status::failed, "") || any(Status::bad_input, "")) return Level::failed;
  if (!any(Status::passed, "goldens") || !any(Status::passed, "lint")) return Level::resolved;
  if (!any(Status::passed, "kwok")) return Level::checked;
  return any(Status::passed, "gpu") ? Level::on_gpus : Level::simulated;
}

std::string grid_to_markdown(const Grid& grid) {
  if (grid.empty()) return "";
  std::string head = "| Service |";
  std::string rule = "|---|";
  for (const auto& column : grid.begin()->second) {
    head += " " + markdown_text(column.first) + " |";
    rule += "---|";
  }
  std::string text = "\n" + head + "\n" + rule + "\n";
  for (const auto& [service, row] : grid) {
    text += "| " + markdown_text(service) + " |";
    for (const auto& column : row)
      text += column.second.empty()
                  ? " |"
                  : fmt::format(" {} ({}) |", name_of(lowest_level(column.second)), column.second.size());
    text += "\n";
  }
  return text + "\nEach cell gives the lowest level among its recipes, and their number.\n";
}

}  // namespace

std::string_view name_of(Level level) {
  constexpr std::array<std::string_view, 5> names{"failed", "resolved", "checked", "simulated", "on-gpus"};
  return names.at(static_cast<std::size_t>(level));
}

Qualification qualify_recipes(std::string tree, std::vector<verdict::Verdict> checks, const resolve::Matrix& matrix) {
  Qualification qualification{std::move(tree), std::move(checks), {}};
  for (const auto& [name, query] : matrix.named) {
    RecipeStanding standing{name, matrix.recipe_for(query), matrix.axes.query(query)};
    for (const verdict::Verdict& check : qualification.checks) {
      standing.evidence.push_back(!check.recipes.empty() ? evidence_of_own_run(check, standing)
                                                         : evidence_of_tree_check(check, name));
    }
    standing.level = level_of(standing.evidence);
    qualification.recipes.push_back(std::move(standing));
  }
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
    for (const Evidence& each : standing.evidence) evidence.push_back({each.check, name_of(each.status)});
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
  return fmt::format("## Qualification: {}\n\n{}.\n\n", name_of(overall_status(qualification.checks)),
                     levels_to_text(qualification)) +
         verdicts_to_markdown(report) + grid_to_markdown(grid_of(qualification)) + findings_to_markdown_list(report) +
         not_covered_to_markdown(report.verdicts);
}

std::string qualification_to_text(const Qualification& qualification, bool whole) {
  std::string text;
  Strings shown;
  for (const verdict::Verdict& check : qualification.checks) {
    // Warnings fail only a strict run.
    const bool warnings_fail = check.status == Status::failed && !has_errors(check.findings);
    const auto key_of = [](const Finding& each) {
      return each.code.str() + " " + each.component + " " + (each.subject.empty() ? each.where.str() : each.subject);
    };
    Findings listed = ranked(check.findings);
    std::erase_if(listed, [&](const Finding& each) {
      const bool matters =
          each.severity <= (warnings_fail ? Severity::warning : Severity::error) || each.code == "baseline-mended";
      return (!matters && !whole) || has(shown, key_of(each));
    });
    for (const Finding& each : listed) shown.push_back(key_of(each));
    // A diff reads better than its findings do.
    const bool use_details = !check.details.empty() && check.name == "goldens";
    const std::string block =
        use_details ? check.details : findings_to_text(listed, whole ? SIZE_MAX : most_errors_a_check);
    if (!block.empty()) text += block + "\n";
  }
  return text + not_covered_to_text(qualification.checks, whole) + status_lines(qualification.checks) +
         rules_to_line(qualification.rules_used) +
         fmt::format("\n{}: {}\n", name_of(overall_status(qualification.checks)), levels_to_text(qualification));
}

}  // namespace aicr::report
