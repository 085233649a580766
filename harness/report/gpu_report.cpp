#include "harness/report/gpu_report.h"

#include <algorithm>

#include "harness/checks/gpu_host/driver.h"
#include "harness/support/base/wording.h"

namespace aicr::report {
namespace {

using verdict::Status;

Value number_or_null(std::optional<std::int64_t> number) { return number ? Value::integer(*number) : Value::null(); }

std::string trend_of(const gpu_host::History& history, std::size_t index) {
  const gpu_host::Record& record = history[index];
  if (record.busbw.empty()) return "-";
  const auto& [shape, figure] = *record.busbw.begin();
  const gpu_host::History before(history.begin(), history.begin() + static_cast<std::ptrdiff_t>(index));
  const std::map<std::string, double> medians = gpu_host::baseline_for(record, before, "");
  const double median = medians.contains(shape) ? medians.at(shape) : 0;
  const gpu_host::Record* of_reference = gpu_host::reference_for(record, before, shape);
  const double reference = of_reference == nullptr ? 0 : of_reference->busbw.at(shape);
  Strings changes;
  if (median > 0) changes.push_back(fmt::format("{:+.1f}%", 100 * (figure / median - 1)));
  if (reference > 0 && reference != median)
    changes.push_back(fmt::format("{:+.1f}% on the reference", 100 * (figure / reference - 1)));
  return changes.empty() ? fmt::format("{:.2f}", figure) : fmt::format("{:.2f} ({})", figure, join(changes, "; "));
}

std::string result_of(const gpu_host::Record& record) {
  const auto cause = std::find_if(record.stages.begin(), record.stages.end(),
                                  [&](const gpu_host::Stage& stage) { return stage.status == record.status(); });
  if (record.status() == Status::passed || cause == record.stages.end()) return std::string(name_of(record.status()));
  return fmt::format("{} at {}", name_of(record.status()), cause->name);
}

std::string aligned(const std::vector<Strings>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Strings& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Strings& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) text += fmt::format("{:{}}  ", row[i], widths[i]);
    text += row.back() + "\n";
  }
  return text;
}

Value smi_report_to_value(const gpu_host::SmiReport& report) {
  Values gpus;
  for (const gpu_host::Gpu& gpu : report.gpus) {
    Strings symptoms;
    for (const gpu_host::Symptom& symptom : gpu.symptoms) symptoms.push_back(symptom.sign["code"].text());
    gpus.push_back(Value::map({{"index", Value::integer(gpu.index)},
                               {"name", text_or_null(gpu.name)},
                               {"nameTruncated", Value::boolean(gpu.name.ends_with("..."))},
                               {"uuid", text_or_null(gpu.uuid)},
                               {"busId", text_or_null(gpu.bus_id)},
                               {"memoryUsedMiB", number_or_null(gpu.memory_used_mib)},
                               {"memoryTotalMiB", number_or_null(gpu.memory_total_mib)},
                               {"uncorrectedEccErrors", number_or_null(gpu.uncorrected_ecc_errors)},
                               {"numaNode", number_or_null(gpu.numa_node)},
                               {"fabricState", text_or_null(gpu.fabric_state)},
                               {"fabricStatus", text_or_null(gpu.fabric_status)},
                               {"migProfiles", Value::strings(gpu.mig_profiles)},
                               {"links", Value::strings(gpu.links)},
                               {"symptoms", Value::strings(symptoms)},
                               {"hasErrorCell", Value::boolean(gpu.has_error_cell)}}));
  }
  const bool is_topology = report.format == "topology";
  return Value::map({{"format", text_or_null(report.format)},
                     {"driver", text_or_null(report.driver)},
                     {"cuda", text_or_null(report.cuda)},
                     {"gpus", Value::list(std::move(gpus))},
                     {"nics", is_topology ? Value::count(report.nics) : Value::null()},
                     {"nvswitch", is_topology ? Value::boolean(gpu_host::has_nvswitch(report)) : Value::null()}});
}

std::string smi_report_summary(const gpu_host::SmiReport& report) {
  std::map<std::string, std::size_t> models;
  std::size_t slices = 0;
  for (const gpu_host::Gpu& gpu : report.gpus) {
    ++models[gpu.name.empty() ? "GPU" : gpu.name];
    slices += gpu.mig_profiles.size();
  }
  Strings parts;
  for (const auto& [name, count] : models) parts.push_back(fmt::format("{} x {}", count, name));
  if (slices > 0) parts.push_back(count_of(slices, "MIG device"));
  if (report.nics > 0) parts.push_back(count_of(report.nics, "NIC"));
  if (gpu_host::has_nvswitch(report)) parts.emplace_back("NVSwitch");
  if (!report.driver.empty()) parts.push_back("driver " + report.driver);
  if (!report.cuda.empty()) parts.push_back("CUDA " + report.cuda);
  return parts.empty() ? "no GPU" : join(parts, ", ");
}

}  // namespace

std::string history_to_text(const gpu_host::History& history, const std::string& scenario, std::size_t most) {
  std::vector<Strings> rows;
  for (std::size_t i = history.size(); i-- > 0 && rows.size() < most;) {
    const gpu_host::Record& record = history[i];
    if (!scenario.empty() && record.scenario != scenario) continue;
    const std::string driver = record.version_of("driver");
    rows.push_back({record.id, record.scenario, std::string(name_of(record.mode)), std::string(name_of(record.basis)),
                    result_of(record), driver.empty() ? "-" : driver, trend_of(history, i)});
  }
  rows.push_back({"run", "scenario", "mode", "basis", "result", "driver", "busbw in GB/s"});
  std::reverse(rows.begin(), rows.end());
  return aligned(rows);
}

Value smi_to_value(const std::vector<gpu_host::NodeReport>& reports) {
  Values all;
  for (const auto& [node, line, report] : reports)
    all.push_back(smi_report_to_value(report).with("node", text_or_null(node)).with("line", Value::count(line)));
  return smi_report_to_value(reports.front().report).with("reports", Value::list(std::move(all)));
}

std::string smi_summary(const std::vector<gpu_host::NodeReport>& reports) {
  if (reports.size() == 1) return smi_report_summary(reports.front().report);
  std::map<std::string, std::size_t> alike;
  for (const gpu_host::NodeReport& one : reports) ++alike[smi_report_summary(one.report)];
  Strings parts;
  for (const auto& [summary, count] : alike) parts.push_back(fmt::format("{} with {}", count, summary));
  return fmt::format("{}: {}", count_of(reports.size(), "report"), join(parts, "; "));
}

}  // namespace aicr::report
