#include "harness/report/kwok_report.h"

#include <algorithm>

#include "harness/report/findings.h"
#include "harness/report/formats.h"
#include "harness/support/base/wording.h"

namespace aicr::report {
namespace {

std::string outcome_of(const verdict::RecipeVerdict& recipe) {
  return recipe.fields["result"].or_else(name_of(recipe.status)).text();
}

// One line for each of its own errors that stand.
void explain_outcome(verdict::RecipeVerdict& recipe, const verdict::RecipeResult& result, const Findings& standing) {
  Findings own = result.findings;

  sort_and_merge(own);
  Strings lines;
  for (const Finding& finding : own) {
    const auto is_its_error = [&](const Finding& each) {
      return each.severity == Severity::error && each.code == finding.code && each.component == finding.component &&
             each.subject == finding.subject;
    };
    if (std::none_of(standing.begin(), standing.end(), is_its_error)) continue;
    lines.push_back(finding.where.known() ? finding.where.str() + ": " + finding.text() : finding.text());
    if (finding.code == "no-node-profile" && recipe.status == verdict::Status::could_not_run)
      recipe.fields = recipe.fields.with("result", "not-covered");
  }
  if (!lines.empty()) recipe.reason = join(lines, "\n");
}

std::string count_outcomes(const std::vector<verdict::RecipeVerdict>& recipes) {
  Strings parts;
  for (const std::string outcome : {"passed", "failed", "not-covered", "could-not-run", "skipped"}) {
    const auto count =
        std::count_if(recipes.begin(), recipes.end(), [&](const auto& each) { return outcome_of(each) == outcome; });
    if (count > 0) parts.push_back(fmt::format("{} {}", count, replace_all(outcome, "-", " ")));
  }
  const auto in_full = std::count_if(recipes.begin(), recipes.end(),
                                     [](const auto& each) { return each.fields["lane"].text() == "full"; });
  return join(parts, ", ") + (in_full > 0 ? fmt::format(" ({} in the full lane)", in_full) : "");
}

std::string kwok_details(const verdict::Verdict& verdict, bool show_all) {
  Findings shown = verdict.findings;
  // What a scenario was written to show has no component, and is never folded away.
  const auto is_folded = [&](const Finding& each) {
    const bool is_detail = each.code.is_any_of({"not-simulated", "health-check-limit"}) && !each.component.empty();
    return !show_all && (is_detail || each.code == "gpu-stack-assumed");
  };
  const bool has_folded = std::erase_if(shown, is_folded) > 0;
  std::stable_sort(shown.begin(), shown.end(), [](const Finding& a, const Finding& b) {
    return std::make_pair(a.severity, b.recipes.size()) < std::make_pair(b.severity, a.recipes.size());
  });
  std::string notes;
  // The summary has the first.
  for (std::size_t i = 1; i < verdict.basis.size(); ++i) notes += verdict.basis[i] + ".\n";
  if (has_folded) notes += "--show-all lists what was not simulated.\n";
  if (!verdict.waived.empty())
    notes += fmt::format("Waived by the policy: {}.\n", count_of(verdict.waived.size(), "finding"));
  if (const Value kubeconfig = Value::map(verdict.extra)["kubeconfig"]; kubeconfig.exists()) {
    notes += fmt::format("The cluster is still up. `aicr-harness kwok down` stops it.\nexport KUBECONFIG={}\n",
                         shell_quote(kubeconfig.text()));
  }
  const std::string findings = findings_to_text(shown, show_all ? SIZE_MAX : 12);
  return findings + (findings.empty() || notes.empty() ? "" : "\n") + notes;
}

}  // namespace

void describe_kwok_run(verdict::Verdict& verdict, const verdict::Result& result, bool show_all) {
  for (std::size_t i = 0; i < verdict.recipes.size(); ++i) {
    if (verdict.recipes[i].status != verdict::Status::passed)
      explain_outcome(verdict.recipes[i], result.recipes.at(i), verdict.findings);
  }
  if (verdict.recipes.empty()) {
    verdict.extra.push_back({"recipes", Value::list({})});
  } else {
    verdict.summary = count_outcomes(verdict.recipes) + ": " + verdict.summary;
  }
  verdict.details = kwok_details(verdict, show_all);
}

std::string kwok_junit(const verdict::Verdict& verdict) {
  std::vector<verdict::Verdict> cases;
  for (const verdict::RecipeVerdict& recipe : verdict.recipes) {
    std::string name = recipe.name;
    if (const std::string& scenario = recipe.fields["scenario"].text(); scenario != "default")
      name += " under " + scenario;
    if (recipe.fields["kubernetesAsked"].exists()) name += " on Kubernetes " + recipe.fields["kubernetesAsked"].text();
    if (const std::string& lane = recipe.fields["lane"].text(); lane != "fast") name += fmt::format(" ({} lane)", lane);
    Strings not_covered = verdict.not_covered;
    append(not_covered, recipe.fields["limits"].item_texts());
    cases.push_back({.name = name,
                     .status = recipe.status,
                     .summary = outcome_of(recipe) + ": " + join(recipe.basis, "; "),
                     .details = recipe.reason,
                     .not_covered = not_covered});
  }
  for (const std::string& line : not_qualified_lines({verdict}, true))
    cases.push_back({.name = "not qualified", .status = Status::skipped, .summary = line});
  return checks_to_junit("kwok", cases);
}

}  // namespace aicr::report
