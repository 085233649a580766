// The stages that look at GPUs: on the host with --host-only, and otherwise from pods.
#include "harness/support/base/wording.h"
#include "simulators/nvkind/objects.h"
#include "simulators/nvkind/probe.h"

namespace aicr::nvkind {
namespace {

using gpu_host::Mode;

// Every format is read, so that one which a new driver has changed is noticed.
void check_pod_report(RunState& run, ProbeOutput& output, const Value& node, Findings& findings) {
  const std::string name = "the pod on " + output.node;
  gpu_host::Expected expected = run.plan.settings.expected;
  expected.count = Value::integer(allocatable_gpus(node));
  Machine machine{output.node, gpu_host::read_smi(output.parts["xml"].text),
                  gpu_host::read_smi(output.parts["topology"].text)};
  Strings codes_seen;
  for (const char* format : {"xml", "table", "csv"}) {
    const ProbeOutput::Part& part = output.parts[format];
    const gpu_host::SmiReport report = gpu_host::read_smi(part.text);
    Findings found = gpu_host::check_readable(report, name);
    if (!report.failure.exists() && part.status != 0) {
      found = {{"gpu-unreadable",
                Severity::error,
                {},
                fmt::format("nvidia-smi failed in {} ({}); check that the container runtime gives it the driver", name,
                            shorten(trim(part.text), 200))}};
    }
    if (!found.empty()) return append(findings, found);
    for (Finding& finding : gpu_host::check_driver(report, expected, name)) {
      // The formats spell one fault in different ways.
      if (!has(codes_seen, finding.code)) found.push_back(std::move(finding));
    }
    for (const Finding& finding : found) add_once(codes_seen, finding.code);
    append(findings, found);
  }
  append(findings, gpu_host::check_hardware(machine.report, expected, name));
  record_machine(run.record, machine.report);
  run.machines.push_back(std::move(machine));
}

Findings check_fabric_service(RunState& run, const Machine& machine) {
  if (!run.host) {
    cannot_run("gpu-fabric",
               fmt::format("{} has NVSwitches and GPUs that do not report their fabric, and a pod cannot see Fabric "
                           "Manager; run `gpu run --host-only` on that node",
                           machine.name));
  }
  const auto says = [&](const process::Command& command) {
    return run.system.has_program(command.program) ? run.shell.run(command).out : "";
  };
  const std::string version = says(run.commands.fabric_manager_version());
  run.record.versions["nv-fabricmanager"] = trim(after_last(version, ':'));
  return gpu_host::check_fabric_manager(says(run.commands.fabric_manager_state()), version, machine.report.driver);
}

}  // namespace

void check_driver(RunState& run, verdict::Result& stage) {
  if (run.plan.mode == Mode::host_only) {
    stage.findings = gpu_host::check_driver(run.host->report, run.plan.settings.expected, run.host->name);
    run.machines = {*run.host};
  } else {
    std::vector<ProbeOutput> outputs = run_probe(run, "driver", run.gpu_nodes);
    for (std::size_t i = 0; i < outputs.size(); ++i)
      check_pod_report(run, outputs[i], run.gpu_nodes[i], stage.findings);
  }
  for (const Machine& machine : run.machines) stage.examined += machine.report.gpus.size();
  stage.summary =
      fmt::format("{} with driver {} and CUDA {}{}", count_of(stage.examined, "GPU"), run.record.version_of("driver"),
                  run.record.version_of("cuda"), run.plan.mode == Mode::host_only ? "" : ", seen from a pod");
}

void check_fabric(RunState& run, verdict::Result& stage) {
  const std::vector<Machine> machines = run.host ? std::vector{*run.host} : run.machines;
  if (machines.empty()) cannot_run("gpu-fabric", "no pod could read its GPUs; mend the driver stage first");
  for (const Machine& machine : machines) {
    if (gpu_host::reports_fabric(machine.report)) {
      append(stage.findings, gpu_host::check_fabric_state(machine.report, machine.name));
    } else if (machine.report.gpus.size() > 2 && machine.topology.gpus.size() != machine.report.gpus.size()) {
      cannot_run("gpu-fabric",
                 fmt::format("cannot tell whether {} has NVSwitches; check that `nvidia-smi topo -m` works there",
                             machine.name));
    } else if (gpu_host::has_nvswitch(machine.topology)) {
      append(stage.findings, check_fabric_service(run, machine));
    } else {
      continue;
    }
    ++stage.examined;
  }
  stage.is_optional = true;
  stage.summary = stage.examined == 0
                      ? "no NVSwitch, so Fabric Manager is not needed"
                      : fmt::format("the NVSwitch fabric is up on {}", count_of(stage.examined, "machine"));
}

void check_runtime(RunState& run, verdict::Result& stage) {
  const Value& expected = run.plan.settings.spec["expect"]["defaultRuntime"];
  Values nodes = run.gpu_nodes;
  std::erase_if(nodes, [](const Value& node) {
    return !node["status"]["nodeInfo"]["containerRuntimeVersion"].text().starts_with("containerd");
  });
  if (nodes.empty()) {
    stage.is_optional = !expected.exists();
    stage.summary = "no GPU node runs containerd";
    return;
  }
  Strings defaults;
  for (ProbeOutput& output : run_probe(run, "runtime", nodes)) {
    const gpu_host::ContainerRuntimes runtimes = gpu_host::read_containerd_config(output.parts["config"].text);
    append(stage.findings, gpu_host::check_runtimes(runtimes, expected, run.has_runtime_class, output.node));
    add_once(defaults, runtimes.default_name);
  }
  stage.examined = nodes.size();
  stage.summary = fmt::format("containerd has the nvidia runtime and defaults to {} on {}", join(defaults, " or "),
                              count_of(nodes.size(), "node"));
}

}  // namespace aicr::nvkind
