#include "simulators/nvkind/recorded_runs.h"

#include "harness/support/base/wording.h"
#include "simulators/nvkind/scenario_bundle.h"

namespace aicr::nvkind {
namespace {

// Null if the bundle, as the tree renders it now, has never reached a verdict on hardware.
const gpu_host::Record* latest_run(const gpu_host::History& history, const tree::Catalog& catalog,
                                   const scenario::Scenario& scenario) {
  std::string digest;
  for (auto record = history.rbegin(); record != history.rend(); ++record) {
    const bool is_verdict = record->qualifies() || record->status() == verdict::Status::failed;
    if (record->scenario != scenario.name || record->basis != gpu_host::Basis::hardware ||
        record->mode == gpu_host::Mode::host_only || !is_verdict)
      continue;
    if (digest.empty()) digest = ScenarioBundle(catalog, scenario).write(TemporaryFolder().path());
    if (record->bundle_digest == digest) return &*record;
  }
  return nullptr;
}

// The named recipes that are the very recipe which the query gives.
Strings names_for(const tree::Criteria& query, const resolve::Matrix& matrix) {
  const auto recipe_of = [&](std::size_t number) { return matrix.routes[matrix.route_of_query[number]].recipe; };
  const std::size_t asked = matrix.axes.number_of(query);
  Strings names;
  if (asked == resolve::none || matrix.route_of_query[asked] == resolve::none) return names;
  for (const auto& [name, number] : matrix.named) {
    if (recipe_of(number) == recipe_of(asked)) names.push_back(name);
  }
  return names;
}

void add_run(verdict::Result& result, const gpu_host::Record& record, const Strings& recipes,
             const RunEvidence& evidence) {
  ++result.examined;
  Findings findings;
  if (!record.qualifies()) {
    findings.push_back(
        {.code = "gpu-run-failed",
         .where = place_named(evidence.folder / "result.txt"),
         .message = fmt::format("{} failed on {} with the bundle as it is now", record.scenario, record.machine),
         .subject = record.scenario,
         .advice = "mend the cause and run it again"});
  }
  // A scenario's recipe need not be a named one.
  append(result.findings, findings);
  const std::string basis =
      fmt::format("{} on {} ({}), run {}", record.scenario, record.machine, record.gpus, record.id);
  result.basis.push_back(basis);
  for (const std::string& name : recipes) {
    result.recipes.push_back(
        {.name = name, .examined = 1, .findings = findings, .basis = {basis}, .views = {.figures = evidence.figures}});
  }
}

}  // namespace

verdict::Result check_recorded_runs(const install::Workspace& workspace,
                                    const std::vector<scenario::Scenario>& scenarios, const gpu_host::History& history,
                                    const EvidenceOf& evidence_of) {
  verdict::Result result{.check = "gpu", .is_optional = true};
  const tree::Catalog& catalog = workspace.catalog();
  Strings qualified;
  Strings failed;
  Strings unrun;
  for (const scenario::Scenario& scenario : scenarios) {
    const gpu_host::Record* record = nullptr;
    try {
      record = latest_run(history, catalog, scenario);
    } catch (const Error& error) {
      append(result.findings, as_gaps(error.findings()));
    }
    if (record == nullptr) {
      unrun.push_back(scenario.name);
      result.findings.push_back(
          {.code = "gpu-not-run",
           .message = fmt::format("{} has no run on GPUs of the present bundle", scenario.name),
           .subject = scenario.name,
           .advice = fmt::format("on a GPU machine, run `aicr-harness gpu run {}`", scenario.name)});
      continue;
    }
    Strings& alike = record->qualifies() ? qualified : failed;
    alike.push_back(scenario.name);
    const Strings recipes = names_for(choose_recipe(scenario, catalog).query, workspace.matrix());
    add_run(result, *record, recipes, evidence_of(*record));
  }
  Strings parts;
  if (!failed.empty()) parts.push_back(some_of(failed) + " failed on GPUs");
  if (!qualified.empty()) parts.push_back(some_of(qualified) + " qualified on GPUs");
  if (!unrun.empty()) parts.push_back("no run on GPUs of the present bundle for " + some_of(unrun));
  result.summary = join(parts, "; ");
  result.counts = {{"gpuRuns", Value::count(result.examined)}};
  return result;
}

}  // namespace aicr::nvkind
