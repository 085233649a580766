#include "simulators/kwok/verdict.h"

#include <algorithm>

#include "simulators/kwok/blame.h"

namespace aicr::kwok {

std::string_view name_of(Result result) {
  constexpr std::array<std::string_view, 4> names{"passed", "failed", "not-covered", "could-not-run"};
  return names.at(static_cast<std::size_t>(result));
}

const Strings& finding_codes() {
  static const Strings codes{
      "critical-quota", "daemonset-misses-nodes", "daemonset-no-nodes", "gpu-node-full", "pod-refused", "pod-unbound",
      "wrong-node"};
  return codes;
}

void Verdicts::add(const Case& subject, std::string lane, const Trial& trial, const Findings& more) {
  Findings own = subject.findings;
  append(own, more);
  for (const cluster::Problem& problem : trial.problems) {
    Finding& finding = own.emplace_back(blame(subject, problem));
    // One cause is one finding, though the scheduler's counts differ from cluster to cluster.
    finding.message =
        wordings_.emplace(Strings{problem.code, problem.workload, finding.where.str()}, finding.message).first->second;
  }
  const bool whole = subject.can_run() && subject.unavailable.empty() && trial.faults.empty();
  if (whole && !has_errors(own) && trial.pods() == 0 && subject.operator_objects.empty()) {
    own.push_back({"no-pods", Severity::error, subject.plan->components.front()->ref["name"].where(),
                   "the bundle makes no pod at all, so nothing was tested; check that its components are enabled"});
  }
  Findings obstacles = subject.unavailable;
  append(obstacles, trial.faults);
  if (!subject.gap.empty())
    obstacles.push_back(
        {"not-covered", Severity::error, {}, subject.gap + "; add one under kwok/profiles/, or give --profiles"});

  RecipeVerdict verdict{subject.name, subject.scenario->name, std::move(lane), subject.criteria};
  verdict.simulated_olm = !subject.operator_objects.empty();
  verdict.pods = trial.pods();
  verdict.placements = trial.placements;
  Findings judged = own;
  policy::apply_policy(policy_, {}, judged);
  sort_and_merge(judged);
  if (has_errors(judged)) {
    verdict.result = Result::failed;
    std::erase_if(judged, [](const Finding& finding) { return finding.severity != Severity::error; });
  } else if (!obstacles.empty()) {
    verdict.result = subject.gap.empty() ? Result::could_not_run : Result::not_covered;
  }
  for (const Finding& finding : verdict.result == Result::failed ? judged : obstacles) {
    verdict.reason += fmt::format("{}{}{}{}", verdict.reason.empty() ? "" : "\n", finding.where.str(),
                                  finding.where.known() ? ": " : "", finding.message);
  }
  recipes_.push_back(std::move(verdict));
  append(own, obstacles);
  for (Finding& finding : own) findings_.emplace_back(std::move(finding)).recipes = {subject.name};
}

void Verdicts::finish(bool ran_everything) {
  sort_and_merge(findings_);
  const bool complete = std::none_of(recipes_.begin(), recipes_.end(),
                                     [](const RecipeVerdict& verdict) { return verdict.result > Result::failed; });
  waived_ = policy::apply_policy(policy_, ran_everything && complete ? finding_codes() : Strings{}, findings_);
  std::stable_sort(findings_.begin(), findings_.end(), [](const Finding& a, const Finding& b) {
    return std::make_pair(a.severity, b.recipes.size()) < std::make_pair(b.severity, a.recipes.size());
  });
  std::stable_sort(recipes_.begin(), recipes_.end(),
                   [](const RecipeVerdict& a, const RecipeVerdict& b) { return a.name < b.name; });
}

}  // namespace aicr::kwok
