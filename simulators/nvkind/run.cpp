#include "simulators/nvkind/run.h"

#include "harness/support/base/activity.h"
#include "harness/support/base/wording.h"
#include "harness/support/process/interrupt.h"
#include "harness/verdict/codes/codes.h"
#include "simulators/nvkind/rehearsal.h"
#include "simulators/nvkind/stages.h"

namespace aicr::nvkind {
namespace {

using gpu_host::Mode;

struct Step {
  // After a gate that does not pass, only the last two run, and a diagnosis if the gate was the deployment.
  enum class Role { gate, check, diagnosis, evidence, cleanup };

  std::string name;
  Role role;
  void (*run)(RunState&, verdict::Result&);
};
using Role = Step::Role;

std::vector<Step> steps_of(const Plan& plan) {
  const Step host{"host", Role::gate, check_host};
  const Step driver{"driver", Role::check, check_driver};
  const Step fabric{"fabric", Role::check, check_fabric};
  const Step nccl{"nccl", Role::check, check_nccl};
  if (plan.mode == Mode::host_only) return {host, driver, fabric, nccl};
  return {host,
          {"cluster", Role::gate, plan.mode == Mode::nvkind ? create_cluster : reach_cluster},
          {"deploy", Role::gate, deploy},
          driver,
          fabric,
          {"runtime", Role::check, check_runtime},
          {"constraints", Role::check, check_constraints},
          {"workloads", Role::check, check_workloads},
          {"operands", Role::check, check_operands},
          {"health", Role::check, check_health},
          {"validate", Role::check, run_validators},
          nccl,
          {"requests", Role::diagnosis, check_requests},
          {"evidence", Role::evidence, gather_evidence},
          {"teardown", Role::cleanup, tear_down}};
}

verdict::Result run_step(RunState& run, const Step& step) {
  verdict::Result stage{.check = step.name};
  run.shell.begin(step.name, run.plan.settings.deadlines.at(step.name), step.role == Role::cleanup);
  try {
    step.run(run, stage);
  } catch (const StageFailure& failure) {
    append(stage.findings, failure.findings);
  } catch (const Error& error) {
    // A tool's output that does not parse is no fault of the tree.
    for (const Finding& finding : error.findings())
      stage.findings.emplace_back(finding).gap =
          finding.severity == Severity::error ? Gap::from_outside_the_tree : Gap::none;
  } catch (const Interrupted&) {
    // The run goes on to its teardown, and is recorded.
    stage.findings.push_back(
        {.code = "interrupted", .message = "interrupted", .advice = "run it again", .gap = Gap::from_outside_the_tree});
  } catch (const std::exception& error) {
    append(stage.findings, as_gaps({internal_error(error)}, Gap::from_outside_the_tree));
  }
  sort_and_merge(stage.findings);
  if (has_errors(stage.findings)) stage.summary = shorten(stage.findings.front().message, 120);
  // A stage may have nothing to examine, but may not leave anything unexamined.
  if (std::ranges::any_of(stage.findings, codes::is_gap)) stage.is_optional = false;
  stage.counts = {{step.name, Value::count(stage.examined)}};
  return stage;
}

// No policy applies, so that the history and the status say the same.
verdict::Verdict record_stage(gpu_host::Record& record, const verdict::Result& stage) {
  verdict::Verdict verdict = verdict::conclude(stage);
  record.stages.push_back({verdict.name, verdict.status, verdict.summary});
  return verdict;
}

}  // namespace

std::vector<verdict::Verdict> run_stages(const Plan& plan, const gpu_host::History& history, gpu_host::Record& record,
                                         System& system, const Progress& progress) {
  const process::CleanupOnInterrupt tear_down_first;
  RunState run{plan, history, record, system};
  std::string closed_gate;
  std::vector<verdict::Verdict> verdicts;
  for (const Step& step : steps_of(plan)) {
    const bool closes = step.role == Role::evidence || step.role == Role::cleanup;
    const bool diagnoses = step.role == Role::diagnosis && closed_gate == "deploy";
    verdict::Result stage{.check = step.name, .counts = {{step.name, Value::count(0)}}, .is_optional = true};
    if (closes && !run.owns_cluster && !run.before) {
      stage.summary = "nothing was created";
    } else if (!closes && !diagnoses && !closed_gate.empty()) {
      stage.summary = fmt::format("the {} stage must pass first", closed_gate);
    } else if (process::interrupted() && step.role != Role::cleanup) {
      stage.summary = "interrupted";
      stage.is_optional = false;
    } else {
      progress(step.name);
      const activity::Progress under_way(step.name);
      stage = run_step(run, step);
    }
    verdicts.push_back(record_stage(record, stage));
    if (step.role == Role::gate && closed_gate.empty() && verdicts.back().status != verdict::Status::passed)
      closed_gate = step.name;
  }
  return verdicts;
}

std::vector<PlannedStage> planned_stages(const Plan& plan) {
  Rehearsal rehearsal(plan);
  const gpu_host::History no_history;
  gpu_host::Record record;
  RunState run{plan, no_history, record, rehearsal};
  std::vector<PlannedStage> stages;
  // The answers are made up, so the verdicts mean nothing, and no gate closes.
  for (const Step& step : steps_of(plan)) {
    record_stage(record, run_step(run, step));
    stages.push_back({step.name, rehearsal.take_commands()});
  }
  return stages;
}

}  // namespace aicr::nvkind
