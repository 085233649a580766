#include "harness/checks/gpu_host/driver.h"

#include <re2/re2.h>

#include <algorithm>

#include "harness/recipe/constraint/expression.h"
#include "harness/support/base/wording.h"

namespace aicr::gpu_host {
namespace {

Finding error(Code code, std::string message, Location where = {}) {
  return {code, Severity::error, std::move(where), std::move(message)};
}

// A bare version stands for all that begin with it, so "580" takes 580.126.09.
bool meets(const Value& expression, std::string_view actual) {
  const std::optional<constraint::Expression> parsed = constraint::parse_expression(expression.text());
  if (!parsed || actual.empty()) return false;
  if (parsed->op == constraint::Operator::exact)
    return actual == parsed->operand || actual.starts_with(parsed->operand + ".");
  return parsed->evaluate(actual) == constraint::Outcome::satisfied;
}

// "H100" is in "NVIDIA H100 NVL", but "A10" is not in "NVIDIA A100".
bool names_model(std::string_view name, std::string_view model) {
  const auto words = [](std::string_view text) { return " " + lower(replace_all(text, "-", " ")) + " "; };
  return contains(words(name), words(model));
}

void check_version(Code code, std::string_view what, const Value& expected, const std::string& actual,
                   std::string_view machine, Findings& findings) {
  if (!expected.exists() || meets(expected, actual)) return;
  findings.push_back(error(
      code,
      actual.empty() ? fmt::format("{} shows no {} version to compare with {}; use nvidia-smi's table or -q -x",
                                   machine, what, expected.text())
                     : fmt::format("{} has {} {}, and {} is expected; install that driver, or change what is expected",
                                   machine, what, actual, expected.text()),
      expected.where()));
}

void check_health(const Gpu& gpu, std::string_view machine, Findings& findings) {
  if (gpu.has_error_cell) {
    findings.push_back(
        error("gpu-error-cell",
              fmt::format("nvidia-smi shows ERR! for GPU {} of {}; look for Xid errors in dmesg", gpu.index, machine)));
  }
  if (gpu.uncorrected_ecc_errors.value_or(0) > 0) {
    findings.push_back(error(
        "gpu-ecc", fmt::format("GPU {} of {} has uncorrected ECC errors ({}); take it out of service and diagnose it",
                               gpu.index, machine, *gpu.uncorrected_ecc_errors)));
  }
  for (const Symptom& symptom : gpu.symptoms) {
    Strings readings;
    for (const Field& field : symptom.shown_by) readings.push_back(fmt::format("{}: {}", field.path, field.value));
    findings.push_back({.code = Code::named(symptom.sign["code"].text()).value(),
                        .severity = symptom.sign["severity"].text() == "warning" ? Severity::warning : Severity::error,
                        .message = fmt::format("GPU {} of {} {} ({})", gpu.index, machine, symptom.sign["means"].text(),
                                               some_of(readings, 2)),
                        .subject = fmt::format("GPU {}", gpu.index),
                        .advice = symptom.sign["next"].text()});
  }
}

}  // namespace

void require_sound(const Expected& expected) {
  for (const Value& version : {expected.driver, expected.previous_driver, expected.cuda}) {
    const std::optional<constraint::Expression> parsed = constraint::parse_expression(version.text());
    if (version.exists() && (!parsed || !version::parse_loose(parsed->operand) || !is_digit(parsed->operand.front()))) {
      fail("bad-constraint", version.where(),
           fmt::format("'{}' is not a version; write one such as 595.71.05 or '>= 580'", version.text()));
    }
  }
}

Findings check_readable(const SmiReport& report, std::string_view machine) {
  if (report.failure.exists()) {
    return {error(Code::named(report.failure["code"].text()).value(),
                  fmt::format("nvidia-smi on {} says \"{}\"; {}", machine, report.failure["says"].text(),
                              report.failure["next"].text()))};
  }
  if (!report.gpus.empty() && !report.cut.empty()) {
    return {
        {.code = "gpu-cut-off",
         .message = fmt::format("{} is not measured: {}, and what is missing may hide a sick GPU", machine, report.cut),
         .advice = "give nvidia-smi's whole output"}};
  }
  if (!report.gpus.empty()) return {};
  return {error("gpu-unreadable",
                fmt::format("{} gives no whole nvidia-smi report with a GPU in it; expected is its table, "
                            "-L, -q, -q -x, topo -m, or CSV with its header and commas",
                            machine))};
}

Findings check_hardware(const SmiReport& report, const Expected& expected, std::string_view machine) {
  Findings findings;
  if (static_cast<std::int64_t>(report.gpus.size()) < expected.count.as_integer()) {
    findings.push_back(
        error("gpu-count",
              fmt::format("{} has {}, and at least {} are expected; use another machine, or change the count", machine,
                          count_of(report.gpus.size(), "GPU"), expected.count.as_integer()),
              expected.count.where()));
  }
  for (const Gpu& gpu : report.gpus) {
    if (!expected.model.exists() || names_model(gpu.name, expected.model.text())) continue;
    findings.push_back(
        error("gpu-model",
              fmt::format("GPU {} of {} is '{}', and {} is expected; use another machine, or change the model",
                          gpu.index, machine, gpu.name, expected.model.text()),
              expected.model.where()));
    break;
  }
  return findings;
}

Findings check_driver(const SmiReport& report, const Expected& expected, std::string_view machine) {
  Findings findings;
  if (expected.previous_driver.exists() && meets(expected.previous_driver, report.driver) &&
      !meets(expected.driver, report.driver)) {
    findings.push_back(error("gpu-driver-version",
                             fmt::format("{} still runs the previous driver, {}; install {} and reboot", machine,
                                         report.driver, expected.driver.or_else("the new one").text()),
                             expected.driver.where()));
  } else {
    check_version("gpu-driver-version", "driver", expected.driver, report.driver, machine, findings);
  }
  const std::string& of_branch =
      driver_facts()["cudaOfBranch"][report.driver.substr(0, report.driver.find('.'))].text();
  // CSV has no field for CUDA, and there the branch decides it.
  const std::string& cuda = report.format == "csv" ? of_branch : report.cuda;
  if (findings.empty()) check_version("gpu-cuda-version", "CUDA", expected.cuda, cuda, machine, findings);
  if (!of_branch.empty() && !cuda.empty() && cuda != of_branch) {
    findings.push_back({.code = "gpu-cuda-branch",
                        .severity = Severity::warning,
                        .message = fmt::format("{} shows CUDA {}, but driver {} comes with {}", machine, cuda,
                                               report.driver, of_branch),
                        .subject = "CUDA " + cuda,
                        .advice = "look for a compatibility or stray libcuda"});
  }
  for (const Gpu& gpu : report.gpus) check_health(gpu, machine, findings);
  return findings;
}

bool reports_fabric(const SmiReport& report) {
  return std::any_of(report.gpus.begin(), report.gpus.end(), [](const Gpu& gpu) { return !gpu.fabric_state.empty(); });
}

Findings check_fabric_state(const SmiReport& report, std::string_view machine) {
  // A CSV report may have either column alone.
  const bool has_state = reports_fabric(report);
  const bool has_status =
      std::any_of(report.gpus.begin(), report.gpus.end(), [](const Gpu& gpu) { return !gpu.fabric_status.empty(); });
  for (const Gpu& gpu : report.gpus) {
    if ((!has_state || gpu.fabric_state == "Completed") && (!has_status || gpu.fabric_status == "Success")) continue;
    return {error("gpu-fabric",
                  fmt::format("the NVLink fabric of GPU {} on {} is not up (state '{}', status '{}'), so CUDA will "
                              "fail with error 802; run Fabric Manager at exactly version {}",
                              gpu.index, machine, gpu.fabric_state, gpu.fabric_status, report.driver))};
  }
  return {};
}

bool has_nvswitch(const SmiReport& topology) {
  if (topology.gpus.empty() || topology.gpus.front().links.empty()) return false;
  std::int64_t fewest_links = INT64_MAX;
  for (const Gpu& gpu : topology.gpus) {
    for (const std::string& link : gpu.links)
      fewest_links = std::min(fewest_links, parse_integer(without_prefix(link, "NV")).value_or(0));
  }
  const auto gpus = static_cast<std::int64_t>(topology.gpus.size());
  const Value& most = driver_facts()["withoutSwitch"];
  return gpus > 2 && fewest_links > 0 &&
         (gpus > most["gpus"].as_integer() || fewest_links >= most["links"].as_integer());
}

Value nccl_floor(std::string_view name, const SmiReport& topology) {
  const auto fits = [](const Value& patterns, std::string_view text) {
    return !patterns.exists() || std::any_of(patterns.items().begin(), patterns.items().end(),
                                             [&](const Value& pattern) { return glob_matches(pattern.text(), text); });
  };
  Strings links;
  for (const Gpu& gpu : topology.gpus) append(links, gpu.links);
  if (links.empty() || !topology.cut.empty()) links = {"unknown"};
  Value lowest;
  const Values& floors = driver_facts()["ncclFloors"].items();
  for (const std::string& link : links) {
    const auto entry = std::find_if(floors.begin(), floors.end(), [&](const Value& one) {
      return fits(one["names"], name) && fits(one["links"], link);
    });
    if (entry == floors.end()) return {};
    if (!lowest.exists() || (*entry)["floor"].as_real() < lowest["floor"].as_real()) lowest = *entry;
  }
  return lowest;
}

Findings check_fabric_manager(std::string_view state, std::string_view version_text, std::string_view driver) {
  const std::string_view version = trim(after_last(version_text, ':'));
  if (version != driver) {
    return {
        error("gpu-fabric",
              fmt::format("this NVSwitch machine needs Fabric Manager {}, the driver's version, and has {}; install it",
                          driver, version.empty() ? "none" : version))};
  }
  if (trim(state) == "active") return {};
  return {error("gpu-fabric",
                fmt::format("Fabric Manager is not active ('{}'), so CUDA will fail with error 802; see `journalctl -u "
                            "nvidia-fabricmanager`",
                            trim(state)))};
}

ContainerRuntimes read_containerd_config(std::string_view toml) {
  static const RE2 chosen(R"(^\s*default_runtime_name\s*=\s*["']([^"']+))");
  static const RE2 table(R"(^\s*\[.*\.runtimes\.["']?([\w-]+))");
  ContainerRuntimes runtimes;
  for (const std::string& line : split_lines(toml)) {
    RE2::PartialMatch(line, chosen, &runtimes.default_name);
    if (std::string name; RE2::PartialMatch(line, table, &name)) add_once(runtimes.names, name);
  }
  return runtimes;
}

Findings check_runtimes(const ContainerRuntimes& runtimes, const Value& expected_default, bool has_runtime_class,
                        std::string_view machine) {
  const std::string& chosen = runtimes.default_name;
  if (expected_default.exists() && chosen != expected_default.text()) {
    return {
        error("gpu-runtime",
              fmt::format("containerd on {} defaults to the runtime {}, and {} is expected; set default_runtime_name, "
                          "or change what is expected",
                          machine, chosen, expected_default.text()),
              expected_default.where())};
  }
  if (!has(runtimes.names, "nvidia")) {
    return {error(
        "gpu-runtime",
        fmt::format(
            "containerd on {} has no nvidia runtime; run `nvidia-ctk runtime configure --runtime=containerd` there",
            machine))};
  }
  if (chosen == "nvidia" || has_runtime_class) return {};
  return {error(
      "gpu-runtime",
      fmt::format("containerd on {} defaults to {}, and no RuntimeClass offers nvidia; add one", machine, chosen))};
}

}  // namespace aicr::gpu_host
