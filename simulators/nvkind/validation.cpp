// The stages that run the recipe's own checks: its components' health checks, and the validators of `aicr validate`.
#include "harness/kube/health/health.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/json.h"
#include "simulators/nvkind/stages.h"

namespace aicr::nvkind {
namespace {

// As kubectl names them without ambiguity: "Deployment.v1.apps", and "Pod.v1." in the core group.
Strings kinds_read_by(const health::Checks& checks, const Values& refs) {
  Strings kinds;
  for (const Value& ref : refs) {
    for (const health::Listing& listing : checks.listings(ref)) {
      const std::size_t slash = listing.api_version.find('/');
      const std::string group = slash == std::string::npos ? "" : listing.api_version.substr(0, slash);
      if (listing.kind.empty() || !is_letter(listing.kind.front())) continue;
      add_once(kinds, fmt::format("{}.{}.{}", listing.kind, after_last(listing.api_version, '/'), group));
    }
  }
  return kinds;
}

// A kind that the server lacks has no objects, which the check then says in its own words.
Values objects_of_kind(RunState& run, const std::string& kind) {
  const process::Command command = run.commands.get(kind);
  const process::Result result = run.shell.ask(command);
  if (!result.ok() && contains(result.err, "doesn't have a resource type")) return {};
  return run.shell.json_of(command, result)["items"].items();
}

health::Outcome evaluate_health(RunState& run, const health::Checks& checks, const Values& refs) {
  Values objects;
  for (const std::string& kind : kinds_read_by(checks, refs)) append(objects, objects_of_kind(run, kind));
  const health::Snapshot snapshot = health::Snapshot::of_real_cluster(objects);
  health::Outcome all;
  for (const Value& ref : refs) {
    const health::Outcome one = checks.run(ref, snapshot);
    append(all.faults, one.faults);
    append(all.failures, one.failures);
    append(all.limits, one.limits);
    all.evaluated += one.evaluated;
  }
  return all;
}

}  // namespace

void check_health(RunState& run, verdict::Result& stage) {
  Values refs;
  for (const Value& ref : run.plan.recipe.components()) {
    // The workloads stage has judged `expectedResources`.
    if (resolve::is_enabled(ref) && !ref["healthCheckAsserts"].text().empty())
      refs.push_back(ref.without("expectedResources"));
  }
  if (refs.empty()) {
    stage.is_optional = true;
    stage.summary = "no component has a health check";
    return;
  }
  const health::Checks checks;
  health::Outcome outcome;
  const std::string obstacle = run.shell.poll([&] {
    outcome = {};
    outcome = evaluate_health(run, checks, refs);
    return outcome.failures.empty() ? "" : outcome.failures.front().message;
  });
  // The cluster did not answer.
  if (!obstacle.empty() && outcome.failures.empty()) fail_stage("gpu-command", obstacle);
  // On a real cluster, nothing need be left out.
  for (const Findings& findings :
       {outcome.faults, outcome.failures, as_gaps(outcome.limits, Gap::from_outside_the_tree)})
    append(stage.findings, findings);
  stage.examined = outcome.evaluated;
  stage.summary =
      fmt::format("{} hold for {}", count_of(outcome.evaluated, "assertion"), count_of(refs.size(), "component"));
  if (outcome.limits.empty() && outcome.evaluated > 0) return;

  stage.summary += ", and the rest of their health checks could not be evaluated";
}

void run_validators(RunState& run, verdict::Result& stage) {
  const Strings listed = gpu_host::listed_checks(run.plan.validation());
  if (listed.empty() || run.plan.aicr.empty()) {
    run.record.unproven = listed;
    stage.is_optional = true;
    stage.summary = listed.empty()
                        ? "the recipe lists no check"
                        : fmt::format("not run: the recipe's {} need `aicr validate`; name your aicr in AICR_BIN",
                                      count_of(listed.size(), "check"));
    return;
  }
  const ValidatorImages images = provide_validators(run, stage);
  const process::Result result = run.shell.run(run.commands.validate(images));
  const std::string report = run.system.read(run.plan.validator_report());
  // It writes none if a constraint of the recipe fails, or if it cannot take its snapshot.
  if (report.empty())
    fail_stage("gpu-validate-report",
               fmt::format("`aicr validate` wrote no report and {}; see logs/validate.log", result.failure()));
  run.validator_tests = gpu_host::read_ctrf(report, place_named(run.plan.validator_report()));
  const gpu_host::ValidatorOutcome outcome = gpu_host::judge_validators(
      run.validator_tests, run.plan.validation(), run.plan.settings.spec["validate"]["maySkip"].item_texts());
  stage.examined = outcome.passed;
  append(stage.findings, outcome.failures);
  if (!result.ok() && outcome.failures.empty()) {
    stage.findings.push_back(
        {.code = "gpu-validate-report",
         .message = fmt::format("`aicr validate` reports no failed check, yet {}", result.failure()),
         .advice = "see logs/validate.log"});
  }
  if (!outcome.gaps.empty() && result.ok() && outcome.failures.empty())
    throw Error(Error::Kind::could_not_run, outcome.gaps);
  append(stage.findings, outcome.gaps);
  run.record.unproven = outcome.unproven;
  stage.summary = fmt::format("{} of the recipe's {} passed", outcome.passed, count_of(listed.size(), "check"));
  if (!outcome.unproven.empty()) stage.summary += "; not proven: " + some_of(outcome.unproven);
}

}  // namespace aicr::nvkind
