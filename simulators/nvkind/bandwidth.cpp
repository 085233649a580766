// The NCCL stage: the run's own all_reduce within each machine, and what `aicr validate` measured between machines.
#include "harness/checks/nccl/compare.h"
#include "harness/checks/nccl/reader.h"
#include "harness/support/base/wording.h"
#include "simulators/nvkind/objects.h"
#include "simulators/nvkind/probe.h"

namespace aicr::nvkind {
namespace {

struct NcclOutput {
  std::string node;  // Empty for the host itself.
  ProbeOutput::Part part;
};

std::vector<NcclOutput> run_nccl(RunState& run, std::string& why_not) {
  why_not = "one GPU crosses no link";
  if (run.plan.mode == gpu_host::Mode::host_only) {
    const std::size_t gpus = run.host->report.gpus.size();
    const process::Command command = run.commands.all_reduce(std::to_string(gpus));
    if (gpus < 2) return {};
    why_not = "all_reduce_perf of nccl-tests is not on PATH";
    if (!run.system.has_program(command.program)) return {};
    const process::Result result = run.shell.run(command);
    return {{"", {result.out + result.err, result.status}}};
  }
  Values nodes = run.gpu_nodes;
  std::erase_if(nodes, [](const Value& node) { return allocatable_gpus(node) < 2; });
  std::vector<NcclOutput> outputs;
  if (nodes.empty()) return outputs;
  for (ProbeOutput& output : run_probe(run, "nccl", nodes)) outputs.push_back({output.node, output.parts["log"]});
  return outputs;
}

// Null if its pod could not read its GPUs, and the run has no view of its host.
const Machine* machine_of(const RunState& run, const std::string& node) {
  const auto found = std::find_if(run.machines.begin(), run.machines.end(),
                                  [&](const Machine& machine) { return machine.name == node; });
  if (found != run.machines.end()) return &*found;
  return run.host ? &*run.host : nullptr;
}

// Records the figure under `shape`, and holds it to the recent median and to the reference.
void compare_with_history(RunState& run, const nccl::Judgement& one, const std::string& shape, verdict::Result& stage) {
  append(stage.findings, one.findings);
  if (!one.has_figure()) return;
  ++stage.examined;
  double& lowest = run.record.busbw.emplace(shape, one.run->figure()).first->second;
  lowest = std::min(lowest, one.run->figure());
  if (run.record.starts_baseline) return;
  const Settings& settings = run.plan.settings;
  const Value& previous_driver = settings.expected.previous_driver;
  const std::map<std::string, double> earlier = gpu_host::baseline_for(run.record, run.history, previous_driver.text());
  if (previous_driver.exists() && earlier.empty()) {
    stage.findings.push_back({"nccl-no-baseline", Severity::warning, previous_driver.where(),
                              "the history has no passed run of this machine to compare with; run once before a bump"});
  }
  if (one.verdict != nccl::Verdict::passed) return;
  const double allowed = run.plan.settings.max_drop_percent;
  std::optional<Finding> drop;
  if (earlier.contains(shape)) drop = nccl::drop_under(one, earlier.at(shape), allowed);
  const gpu_host::Record* reference = gpu_host::reference_for(run.record, run.history, shape);
  if (!drop && reference != nullptr)
    drop = nccl::drop_under(one, reference->busbw.at(shape), allowed, "reference", " from run " + reference->id);
  if (!drop) return;
  drop->advice = "find what changed, or accept it with --new-baseline";
  stage.findings.push_back(std::move(*drop));
}

void note_unmeasured(verdict::Result& stage, Location where, std::string message, std::string advice) {
  stage.findings.push_back({.code = "nccl-not-measured",
                            .severity = Severity::warning,
                            .where = std::move(where),
                            .message = std::move(message),
                            .advice = std::move(advice),
                            .gap = Gap::from_outside_the_tree});
}

// Returns the figures and their floor, for the summary.
std::string judge_within_machine(RunState& run, const NcclOutput& output, verdict::Result& stage) {
  const std::string name = output.node.empty() ? "host" : output.node;
  const std::string file = fmt::format("nccl/{}.log", name);
  run.shell.keep(file, output.part.text);
  const std::vector<nccl::Log> logs{nccl::read_log_text(output.part.text, run.plan.evidence / file)};

  nccl::Requirement requirement = run.plan.settings.nccl;
  std::string origin;
  if (!requirement.threshold) {
    const Machine* machine = machine_of(run, output.node);
    const Value floor =
        machine == nullptr ? Value() : gpu_host::nccl_floor(machine->report.gpus.front().name, machine->topology);
    if (floor.exists()) {
      requirement.threshold = nccl::parse_threshold(floor["floor"], run.plan.settings.tolerance_percent);
      origin = " for " + floor["called"].text();
    } else {
      note_unmeasured(stage, {},
                      fmt::format("`nvidia-smi topo -m` does not show the links of {}, so it has no floor", name),
                      "give nccl.constraint in the scenario");
    }
  }
  const std::vector<nccl::Requirement> requirements{requirement};
  // An unknown option makes nccl-tests print its usage and exit 0, so the log decides first.
  const nccl::Judgements judgements = nccl::judge_logs(logs, requirements);
  if (nccl::worst_of(judgements) == nccl::Verdict::passed && output.part.status != 0) {
    stage.findings.push_back({"nccl-not-measured", Severity::error, logs.front().at(0),
                              "all_reduce_perf did not exit with 0; see the end of its log"});
  }
  Strings figures;
  for (const nccl::Judgement& one : judgements) {
    compare_with_history(run, one, one.run == nullptr ? "" : nccl::shape_of(*one.run), stage);
    if (one.has_figure()) figures.push_back(fmt::format("{:.2f} GB/s", one.run->figure()));
  }
  return fmt::format("all_reduce within a machine gave {}, against {}{}", join(figures, " and "),
                     requirement.threshold ? requirement.threshold->effective() : "no floor", origin);
}

// Nodes that are containers on one machine share its kernel, and so its boot.
std::size_t count_machines(const RunState& run) {
  std::set<std::string> boots;
  for (const Value& node : run.gpu_nodes)
    boots.insert(node["status"]["nodeInfo"]["bootID"].or_absent().or_else(name_in(node)).text());
  return run.plan.mode == gpu_host::Mode::nvkind ? 1 : boots.size();
}

// The validator runs one rank on each GPU of each node, and fails unless its log shows the transport that is wanted.
nccl::Run second_hand_run(const RunState& run, const gpu_host::ReportedBandwidth& reported,
                          const nccl::Requirement& requirement) {
  nccl::Run told;
  told.collective = requirement.collective;
  told.is_second_hand = true;
  told.rows = {{.out_of_place = {.busbw = reported.busbw.value_or(0)}}};
  told.transport = {
      .networks = {requirement.transport}, .nvls_available = true, .nvls_used = true, .multi_node_nvlink = {}};
  if (requirement.transport == "network") told.transport.multi_node_nvlink = false;
  std::int64_t nodes = 0;
  for (const Machine& machine : run.machines) {
    if (nodes++ == reported.nodes) break;
    const std::int64_t gpus = reported.gpus_per_node.value_or(static_cast<std::int64_t>(machine.report.gpus.size()));
    for (std::int64_t i = 0; i < gpus; ++i)
      told.devices.push_back(
          {static_cast<std::int64_t>(told.devices.size()), 0, machine.name, "", machine.report.gpus.front().name});
  }
  return told;
}

// Returns what came of it, for the summary.
std::string judge_between_machines(RunState& run, const nccl::Requirement& requirement, verdict::Result& stage) {
  const auto unmeasured = [&](std::string_view why, std::string advice) {
    note_unmeasured(stage, {},
                    fmt::format("the recipe's {} ({}) is about bandwidth between machines, and {}", requirement.name,
                                requirement.threshold->text, why),
                    std::move(advice));
    return requirement.name + " not measured";
  };
  if (run.plan.aicr.empty())
    return unmeasured("only `aicr validate` measures that",
                      "name your aicr in AICR_BIN, or use `nccl check -r` on a log");
  if (count_machines(run) < 2) return unmeasured("this cluster has one", "name a larger cluster with --kubeconfig");
  const auto test = std::find_if(run.validator_tests.begin(), run.validator_tests.end(),
                                 [&](const gpu_host::ValidatorTest& one) { return one.name == requirement.name; });
  const gpu_host::ReportedBandwidth reported =
      test == run.validator_tests.end() ? gpu_host::ReportedBandwidth() : gpu_host::bandwidth_in(*test);
  if (!reported.busbw) return unmeasured("`aicr validate` gave no figure for it", "see validate.json in the evidence");

  // Should the check print the table of nccl-tests too, that is the better evidence.
  nccl::Log log = nccl::read_log_text(join(test->output, "\n"), run.plan.validator_report());
  std::erase_if(log.runs, [](const nccl::Run& one) { return one.rows.empty(); });
  nccl::Run told = second_hand_run(run, reported, requirement);
  if (!log.runs.empty() && !log.runs.back().devices.empty()) told = log.runs.back();
  const nccl::Judgement judgement = nccl::judge_run(log, told, requirement);
  compare_with_history(run, judgement, fmt::format("{}: {}", requirement.name, nccl::shape_of(told)), stage);
  return fmt::format("{} gave {:.2f} GB/s on {}, against {}", requirement.name, told.figure(),
                     count_of(told.hosts().size(), "node"), requirement.threshold->effective());
}

}  // namespace

void check_nccl(RunState& run, verdict::Result& stage) {
  const Settings& settings = run.plan.settings;
  Findings ignored;
  const std::vector<nccl::Requirement> of_recipe = nccl::requirements_of_recipe(
      run.plan.recipe.criteria, run.plan.validation(), settings.tolerance_percent, ignored);
  Strings parts;
  for (const nccl::Requirement& requirement : of_recipe)
    parts.push_back(judge_between_machines(run, requirement, stage));

  std::string why_not;
  const std::vector<NcclOutput> outputs = run_nccl(run, why_not);
  for (const NcclOutput& output : outputs) add_once(parts, judge_within_machine(run, output, stage));
  if (outputs.empty())
    parts.push_back(fmt::format("not measured{}: {}", parts.empty() ? "" : " within a machine", why_not));
  stage.is_optional = !settings.spec["nccl"]["required"].is_true();
  const std::size_t shown = std::min(parts.size(), of_recipe.size() + 2);
  stage.summary = join({parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(shown)}, "; ");
  if (shown < parts.size()) stage.summary += fmt::format("; and {} more in the evidence", parts.size() - shown);
}

}  // namespace aicr::nvkind
