#include "harness/checks/gpu_host/results.h"

#include <algorithm>

#include "harness/support/base/wording.h"

namespace aicr::gpu_host {
namespace {

std::string what_it_shows(const Record& record) {
  const std::string recipe = record.recipe.empty() ? "" : record.recipe + " ";
  if (record.basis == Basis::replayed) return recipe + "replayed with stand-ins, so not a qualification";
  if (record.status() != Status::passed) return recipe + "not qualified";
  const std::string shown = record.qualifies() ? recipe + "qualified" : "the host, but not the recipe, was checked";
  std::string text = fmt::format("{} on {}", shown, record.gpus);
  if (record.busbw.empty()) text += ", with NCCL not measured";
  if (!record.unproven.empty()) text += ", leaving unproven " + some_of(record.unproven);
  return text;
}

}  // namespace

verdict::Result result_of(const Record& record, const fs::path& evidence) {
  verdict::Result whole{.check = record.scenario,
                        .summary = fmt::format("{}; evidence in {}", what_it_shows(record), evidence.string()),
                        .extra = record.to_value().without("stages").with("evidence", evidence.native()).entries()};
  if (record.status() == Status::passed && record.basis != Basis::replayed) whole.examined = 1;
  const auto failed = std::find_if(record.stages.begin(), record.stages.end(),
                                   [](const Stage& stage) { return stage.status == Status::failed; });
  if (failed != record.stages.end()) {
    whole.findings.push_back({.code = "gpu-run-failed",
                              .message = fmt::format("{} failed at the {} stage", record.scenario, failed->name),
                              .advice = "mend the cause and run it again"});
  }
  return whole;
}

verdict::Result check_smi(const std::vector<NodeReport>& reports, const Expected& expected, const std::string& file) {
  verdict::Result result{.check = "nvidia-smi"};
  bool has_output = false;
  for (const auto& [node, line, report] : reports) {
    std::string machine = file;
    if (reports.size() > 1) machine = node.empty() ? fmt::format("the report at line {}", line) : "node " + node;
    Findings findings = check_readable(report, machine);
    if (findings.empty()) {
      findings = check_hardware(report, expected, machine);
      append(findings, check_driver(report, expected, machine));
      append(findings, check_fabric_state(report, machine));
    }
    for (Finding& finding : findings) {
      if (reports.size() == 1) break;
      finding.where = place_named(file);
      finding.where.line = line;
    }
    append(result.findings, findings);
    result.examined += report.gpus.size();
    has_output = has_output || !report.gpus.empty() || report.failure.exists();
  }
  if (!has_output) fail_on_errors(result.findings);
  result.counts = {{"gpus", Value::count(result.examined)}, {"reports", Value::count(reports.size())}};
  return result;
}

}  // namespace aicr::gpu_host
