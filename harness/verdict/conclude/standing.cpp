#include "harness/verdict/conclude/standing.h"

#include <fmt/format.h>

#include <array>

#include "harness/support/base/wording.h"

namespace aicr::verdict {
namespace {

Evidence evidence_of_own_run(const Verdict& check, const std::string& name, Views& views) {
  std::optional<Evidence> worst;
  for (const RecipeVerdict& recipe : check.recipes) {
    if (recipe.name != name) continue;
    append(views.figures, recipe.views.figures);
    views.placements = views.placements.or_else(recipe.views.placements.or_absent());
    views.chain = views.chain.or_else(recipe.views.chain.or_absent());
    const bool is_worse = !worst || worst->status == Status::passed || recipe.status == Status::failed;
    if (is_worse) worst = {check.name, recipe.status, recipe.basis.empty() ? recipe.reason : join(recipe.basis, "; ")};
  }
  return worst.value_or(Evidence{check.name, Status::skipped, "not run for this recipe"});
}

Evidence evidence_of_tree_check(const Verdict& check, const std::string& recipe) {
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

}  // namespace

std::string_view name_of(Level level) {
  constexpr std::array<std::string_view, 6> names{"failed",  "not-qualified", "resolved",
                                                  "checked", "simulated",     "on-gpus"};
  return names.at(static_cast<std::size_t>(level));
}

Standing standing_of(const std::string& recipe, const std::vector<Verdict>& checks) {
  Standing standing;
  bool is_left_out = false;
  for (const Verdict& check : checks) {
    const auto left_out =
        std::ranges::find_if(check.not_qualified, [&](const LeftOut& each) { return has(each.recipes, recipe); });
    if (left_out != check.not_qualified.end()) {
      is_left_out = true;
      standing.evidence.push_back({check.name, Status::skipped, "not qualified, since " + left_out->reason});
    } else if (check.recipes.empty()) {
      standing.evidence.push_back(evidence_of_tree_check(check, recipe));
    } else {
      standing.evidence.push_back(evidence_of_own_run(check, recipe, standing.views));
    }
  }
  standing.level = std::min(level_of(standing.evidence), is_left_out ? Level::not_qualified : Level::on_gpus);
  return standing;
}

}  // namespace aicr::verdict
