// gpu run, gpu smi and gpu history.
#include <fmt/chrono.h>
#include <unistd.h>

#include <array>
#include <random>

#include "harness/checks/gpu_host/results.h"
#include "harness/cli/authority.h"
#include "harness/cli/charts_commands.h"
#include "harness/cli/checking.h"
#include "harness/cli/gpu_steps.h"
#include "harness/cli/output.h"
#include "harness/cli/steps.h"
#include "harness/install/workspace.h"
#include "harness/kube/helm/library.h"
#include "harness/recipe/engine/staging.h"
#include "harness/report/gpu_report.h"
#include "harness/support/base/wording.h"
#include "harness/support/process/interrupt.h"
#include "harness/support/yaml/json.h"
#include "simulators/nvkind/run.h"
#include "simulators/nvkind/scenario_bundle.h"

namespace aicr::cli {
namespace {

using gpu_host::Mode;
using scenario::Scenario;

Mode mode_of(const Invocation& invocation) {
  if (!invocation.has("kubeconfig")) return invocation.has("host-only") ? Mode::host_only : Mode::nvkind;
  if (invocation.has("host-only")) fail("usage", {}, "--host-only uses no cluster; drop it or --kubeconfig");
  if (!is_file(invocation.text("kubeconfig")))
    fail("missing-file", place_named(invocation.text("kubeconfig")),
         "there is no such kubeconfig; correct --kubeconfig");
  return Mode::kubeconfig;
}

std::string host_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

Exit print_dry_run(const nvkind::Plan& plan, const std::string& format) {
  std::string text =
      "# Nothing is run. These are the stages' commands for a machine with eight GPUs.\n"
      "# Words in capitals stand for what only the run will know.\n";
  if (plan.mode != Mode::host_only)
    text += fmt::format("export KUBECONFIG={}\n", shell_quote(plan.kubeconfig.native()));
  Values stages;
  for (const nvkind::PlannedStage& stage : nvkind::planned_stages(plan)) {
    const std::int64_t seconds = plan.settings.deadlines.at(stage.name).count();
    stages.push_back(Value::map({{"name", stage.name},
                                 {"deadlineSeconds", Value::integer(seconds)},
                                 {"commands", Value::strings(stage.commands)}}));
    if (!stage.commands.empty())
      text += fmt::format("\n# {}, within {} s\n{}\n", stage.name, seconds, join(stage.commands, "\n"));
  }
  if (format == "json") print_data(yaml::to_pretty_json(Value::map({{"stages", Value::list(std::move(stages))}})));
  if (format != "json") print_text(text);
  return Exit::passed;
}

// Fills in the plan, and writes the bundle unless the run is dry. Returns the warnings about its recipe.
Findings prepare_bundle(const Invocation& invocation, const Scenario& scenario, const fs::path& scratch,
                        nvkind::Plan& plan, gpu_host::Record& record) {
  const install::Workspace workspace(invocation.tree());
  const tree::Catalog& catalog = workspace.catalog();
  const nvkind::ScenarioBundle bundle(catalog, scenario);
  record.recipe = bundle.choice().name;
  log_info("the recipe is " + bundle.choice().describe());
  const helm::Library library(invocation.text("charts", "upstream"),
                              invocation.tree().root_holding(helm::stand_ins_folder), {});
  plan.recipe = bundle.plan().recipe;
  plan.stand_in_charts = library.kind() == helm::Library::Kind::stand_ins;
  for (const bundle::Release* release : bundle.plan().releases)
    plan.releases.push_back({release->name, release->component->target_namespace(), release->component->name});
  plan.models = workspace.models();
  if (catalog.authority.aicr) {
    const std::shared_ptr<const engine::Program> aicr = named_aicr(invocation);
    plan.aicr = aicr->name();
    plan.aicr_tree_flags =
        engine::stage_tree(*catalog.tree, *aicr, catalog.authority.aicr->bundle_help(), scratch / "data");
    plan.validators = nvkind::validator_sources(*catalog.tree, plan.validation());
    record.versions["aicr"] = "sha256:" + aicr->digest();
  }
  if (invocation.has("dry-run")) return bundle.choice().warnings;
  record.bundle_digest = bundle.write(plan.bundle());
  record.versions["charts"] = library.describe();
  if (library.kind() != helm::Library::Kind::upstream) helm::use_local_charts(library, bundle.plan(), plan.bundle());
  return bundle.choice().warnings;
}

Exit run_scenario(const Invocation& invocation) {
  const Scenario scenario = named_gpu_scenario(invocation);
  const std::string token = fmt::format("{:08x}", std::random_device()());
  gpu_host::Record record;
  record.id = fmt::format("{:%Y%m%dT%H%M%SZ}-{}", fmt::gmtime(std::time(nullptr)), token);
  record.scenario = scenario.name;
  record.mode = mode_of(invocation);
  record.machine = host_name();
  record.starts_baseline = invocation.has("new-baseline");
  const fs::path evidence = gpu_evidence_folder(invocation, record);

  // The kubeconfig holds the cluster's keys, so it stays out of the evidence.
  const process::CleanupOnInterrupt finish_the_record;
  const TemporaryFolder secrets;
  nvkind::Plan plan{nvkind::settings_of(scenario), record.mode,
                    "aicr-harness-" + token,       fs::absolute(secrets.path() / "kubeconfig"),
                    invocation.text("kubeconfig"), fs::absolute(evidence)};
  const gpu_host::History history = gpu_history(invocation);
  if (!invocation.has("dry-run") && !is_folder(gpu_results_folder(invocation)))
    write_file(gpu_results_folder(invocation) / ".gitignore", "*\n");
  Findings warnings;
  if (plan.mode != Mode::host_only)
    warnings = prepare_bundle(invocation, scenario, fs::absolute(secrets.path()), plan, record);
  log_warnings(warnings);
  if (invocation.has("dry-run")) return print_dry_run(plan, invocation.format());

  write_file(evidence / "scenario.yaml", scenario.spec.where().source->text);
  std::vector<verdict::Verdict> verdicts =
      nvkind::run_stages(plan, history, record, *nvkind::real_system(),
                         [](const std::string& stage) { log_info(fmt::format("{}...", stage)); });
  // A host that is unfit stops everything, and ten lines of that would bury the reason.
  if (verdicts.front().status != verdict::Status::passed) verdicts.resize(1);
  verdict::Result whole = gpu_host::result_of(record, evidence);
  append(whole.findings, warnings);
  verdicts.push_back(verdict::conclude(whole));
  FileTransaction files;
  files.write(evidence / "result.json", yaml::to_pretty_json(report::checks_to_value(verdicts)));
  files.write(evidence / "result.txt", report::checks_to_text(verdicts));
  files.commit();
  gpu_host::append_to_history(gpu_history_file(invocation), record);
  return print_checks(invocation, verdicts);
}

Exit run_smi(const Invocation& invocation) {
  const std::string& path = invocation.operands().front();
  const SourcePtr source = read_source(path == "-" ? "/dev/stdin" : path);
  const std::string name = path == "-" ? "standard input" : path;
  const gpu_host::Expected expected{invocation.value("driver"),
                                    {},
                                    invocation.value("cuda"),
                                    invocation.value("model"),
                                    Value::integer(invocation.number("gpus", 1, 1), invocation.value("gpus").where())};
  gpu_host::require_sound(expected);
  const std::vector<gpu_host::NodeReport> reports = gpu_host::read_node_reports(source->text);
  verdict::Result result = gpu_host::check_smi(reports, expected, name);
  result.summary = report::smi_summary(reports);
  result.extra = report::smi_to_value(reports).entries();
  return print_checks(invocation, {verdict::conclude(result, terms_without_tree(invocation))});
}

Exit run_history(const Invocation& invocation) {
  const gpu_host::History history = gpu_history(invocation);
  const std::string scenario = invocation.operands().empty() ? "" : invocation.operands().front();
  Values runs;
  for (const gpu_host::Record& record : history) {
    if (scenario.empty() || record.scenario == scenario) runs.push_back(record.to_value());
  }
  if (runs.empty())
    fail("no-history", place_named(gpu_history_file(invocation)),
         "no such run is recorded here; make one with `aicr-harness gpu run`, or correct --results");
  if (invocation.format() == "json") {
    print_data(yaml::to_pretty_json(Value::map({{"runs", Value::list(std::move(runs))}})));
  } else {
    print_text(report::history_to_text(history, scenario, static_cast<std::size_t>(invocation.number("last", 20, 1))));
  }
  return Exit::passed;
}

}  // namespace

Commands gpu_commands() {
  const Flags run{{"kubeconfig", "FILE", "Use this cluster, and remove only what the run installs"},
                  {"host-only", "", "Check the driver, and run nccl-tests if present, with no Docker or cluster"},
                  {"dry-run", "", "Print the commands and run none"},
                  {"charts", "DIR", "A folder of charts, stand-ins, or upstream (the default)"},
                  {"new-baseline", "", "Accept this run's bandwidth, and compare later runs with it"}};
  const Flags smi{{"driver", "VERSION", "The driver to expect, such as 595.71.05 or '>= 580'"},
                  {"cuda", "VERSION", "The CUDA version to expect"},
                  {"model", "NAME", "A word of each GPU's name, such as H100"},
                  {"gpus", "N", "How many GPUs to expect at least"}};
  const Flags history{gpu_results_flag(), {"last", "N", "How many runs to show (default: 20)"}};

  return {{"gpu run", "Qualify a recipe on GPUs, by a scenario's name or file", run_scenario,
           run + Flags{gpu_results_flag(), scenarios_flag()}, checking_formats(), "SCENARIO"},
          {"gpu smi", "Read and check what nvidia-smi printed (- is standard input)", run_smi, smi + policy_flags(),
           checking_formats(), "FILE"},
          {"gpu history",
           "Show the recorded runs and the trend of their bandwidth",
           run_history,
           history,
           {"text", "json"},
           "[SCENARIO]"}};
}

}  // namespace aicr::cli
