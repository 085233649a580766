// The stages that hold the cluster to what the recipe says.
#include "harness/checks/nccl/requirement.h"
#include "harness/recipe/constraint/expression.h"
#include "harness/recipe/constraint/snapshot.h"
#include "harness/support/base/wording.h"
#include "harness/verdict/codes/codes.h"
#include "simulators/nvkind/objects.h"
#include "simulators/nvkind/stages.h"

namespace aicr::nvkind {
namespace {

Finding violated(const Value& constraint, std::string_view subject, std::string_view reason) {
  return {"gpu-constraint", Severity::error, constraint["value"].where(),
          fmt::format("{} does not meet {}: {}; change the cluster or the constraint", subject,
                      constraint["name"].text(), reason)};
}

void mark_unread(const Value& constraint, verdict::Result& stage) {
  stage.findings.push_back({.code = "gpu-constraint-unread",
                            .severity = Severity::warning,
                            .where = constraint.where(),
                            .message = fmt::format("this run has no reading for {}", constraint["name"].text()),
                            .advice = "evaluate it with `aicr validate`",
                            .gap = Gap::from_outside_the_tree});
}

// Reports the first node that does not meet it.
void check_on_nodes(const RunState& run, const Value& constraint, bool is_left_to_aicr, verdict::Result& stage) {
  for (const Value& node : run.gpu_nodes) {
    const constraint::Evaluation result = constraint::evaluate(snapshot_of(node, run.record.version_of("kubernetes")),
                                                               constraint["name"].text(), constraint["value"].text());
    if (result.passed) continue;
    if (result.actual.empty() && is_left_to_aicr) return;
    if (result.actual.empty()) return mark_unread(constraint, stage);
    stage.findings.push_back(violated(constraint, name_in(node), result.reason));
    break;
  }
  ++stage.examined;
}

// "Deployment.gpu-operator.version".
void check_on_workload(const Values& workloads, const Value& constraint, verdict::Result& stage) {
  const Strings path = split(constraint["name"].text(), '.');
  const std::optional<constraint::Expression> expression = constraint::parse_expression(constraint["value"].text());
  if (path.size() != 3 || path[2] != "version" || !expression) return mark_unread(constraint, stage);
  ++stage.examined;
  const auto workload = std::find_if(workloads.begin(), workloads.end(), [&](const Value& one) {
    return one["kind"].text() == path[0] && name_in(one) == path[1];
  });
  if (workload == workloads.end())
    return stage.findings.push_back(
        violated(constraint, "the cluster", fmt::format("it has no {} {}", path[0], path[1])));
  const std::string version = version_of_workload(*workload);
  if (version.empty()) return mark_unread(constraint, stage);
  if (expression->evaluate(version) != constraint::Outcome::satisfied)
    stage.findings.push_back(violated(constraint, kube::id_of(*workload),
                                      fmt::format("expected {}, got {}", constraint["value"].text(), version)));
}

std::string why_expected_is_missing(const Values& workloads, const Value& expected) {
  const std::string id =
      fmt::format("{} {}/{}", expected["kind"].text(), expected["namespace"].text(), expected["name"].text());
  const auto found =
      std::find_if(workloads.begin(), workloads.end(), [&](const Value& one) { return kube::id_of(one) == id; });
  if (found == workloads.end()) return fmt::format("{}, which {} expects, does not exist", id, expected.where().str());
  return pods_wanted_by(*found) == 0 ? fmt::format("{}, which {} expects, has no pods", id, expected.where().str())
                                     : why_not_ready(*found);
}

}  // namespace

void check_constraints(RunState& run, verdict::Result& stage) {
  const Value& recipe = run.plan.recipe.body;
  run.record.versions["kubernetes"] =
      run.shell.json(run.commands.server_version())["serverVersion"]["gitVersion"].text();
  // `aicr validate` takes a whole snapshot, and stops unless it meets every one of these.
  const bool aicr_validates = !run.plan.aicr.empty() && !gpu_host::phases_of(run.plan.validation()).empty();
  for (const Value& constraint : recipe["constraints"].items()) check_on_nodes(run, constraint, aicr_validates, stage);
  for (const Value& constraint : recipe["validation"]["readiness"]["constraints"].items())
    check_on_nodes(run, constraint, false, stage);
  const Value workloads = run.shell.json(run.commands.get(workload_kinds));
  for (const Value& constraint : recipe["validation"]["deployment"]["constraints"].items())
    check_on_workload(workloads["items"].items(), constraint, stage);
  // NCCL's have a stage of their own, and any other is for a benchmark of aicr's.
  const Value& performance = recipe["validation"]["performance"];
  const auto is_nccl = [](const Value& name) { return nccl::aicr_checks()["checks"][name.text()].exists(); };
  const Values& checks = performance["checks"].items();
  const bool aicr_measures = aicr_validates && !std::all_of(checks.begin(), checks.end(), is_nccl);
  for (const Value& constraint : performance["constraints"].items()) {
    const bool is_target =
        constraint::parse_expression(constraint["value"].text()).value_or(constraint::Expression{}).orders();
    if (is_target && !is_nccl(constraint["name"]) && !aicr_measures) mark_unread(constraint, stage);
  }
  stage.is_optional = true;
  stage.summary = std::ranges::any_of(stage.findings, codes::is_gap)
                      ? "some of the recipe's constraints have no reading"
                      : fmt::format("{} met on Kubernetes {}", count_of(stage.examined, "constraint"),
                                    run.record.version_of("kubernetes"));
}

bool is_of_the_bundle(const RunState& run, const Value& workload) {
  const std::string& space = namespace_in(workload);
  const std::string& owner = workload["metadata"]["annotations"]["meta.helm.sh/release-name"].text();
  const bool was_there = run.before && has(run.before->namespaces, space);
  return std::any_of(run.plan.releases.begin(), run.plan.releases.end(), [&](const Release& release) {
    return release.name == owner || (release.target_namespace == space && !was_there);
  });
}

void check_workloads(RunState& run, verdict::Result& stage) {
  Values expected;
  for (const Value& ref : run.plan.recipe.components()) {
    if (resolve::is_enabled(ref)) append(expected, ref["expectedResources"].items());
  }
  run.shell.wait_until("gpu-workload", [&]() -> std::string {
    const Values workloads = run.shell.json(run.commands.get(workload_kinds))["items"].items();
    Strings obstacles;
    for (const Value& one : expected) add_once(obstacles, why_expected_is_missing(workloads, one));
    stage.examined = 0;
    for (const Value& workload : workloads) {
      if (!is_of_the_bundle(run, workload)) continue;
      ++stage.examined;
      add_once(obstacles, why_not_ready(workload));
    }
    std::erase(obstacles, "");
    return stage.examined == 0 ? "the bundle has made no workload" : some_of(obstacles);
  });
  stage.summary =
      fmt::format("{} ready, with the {} that the recipe names", count_of(stage.examined, "workload"), expected.size());
}

}  // namespace aicr::nvkind
