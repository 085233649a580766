// The first stage: whether this machine can do the run, and what the run will rest on.
#include <re2/re2.h>

#include <fstream>

#include "harness/support/version/helm_range.h"
#include "simulators/nvkind/stages.h"

namespace aicr::nvkind {
namespace {

using gpu_host::Basis;
using gpu_host::Mode;

std::string start_of(const std::string& program) {
  const std::optional<fs::path> path = process::find_program(program);
  if (!path) return "";
  std::string start(512, '\0');
  std::ifstream(*path, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
  return start;
}

// No flag says so, since a flag can be left out.
bool uses_stand_ins(const Plan& plan) {
  Strings programs = tool_facts()["optional"].item_texts();
  for (const Value& tool : tools_for(plan)) programs.push_back(tool["name"].text());
  if (!plan.aicr.empty()) programs.push_back(plan.aicr);
  return std::any_of(programs.begin(), programs.end(), [](const std::string& program) {
    return contains(start_of(program), tool_facts()["standInMark"].text());
  });
}

bool has_real_driver() {
  std::error_code ignored;
  return start_of("nvidia-smi").starts_with("\177ELF") && fs::is_character_file("/dev/nvidiactl", ignored);
}

void require_tools(const RunState& run) {
  Strings missing;
  Findings findings;
  for (const Value& tool : tools_for(run.plan)) {
    const std::string& name = tool["name"].text();
    if (run.system.has_program(name)) continue;
    missing.push_back(name);
    findings.push_back({"tool-missing", Severity::note, {}, fmt::format("for {}: {}", name, tool["get"].text())});
  }
  if (missing.empty()) return;
  findings.insert(
      findings.begin(),
      {"tool-missing",
       Severity::error,
       {},
       fmt::format("this machine lacks {}; use a GPU host, or see the commands with --dry-run", join(missing, ", "))});
  throw Error(Error::Kind::could_not_run, findings);
}

void require_accepted(const Value& tool, const Value& range, const std::string& found) {
  const std::optional<version::Loose> parsed = version::parse_loose(found);
  if (!range.exists() || !parsed || version::helm_range_allows(range.text(), *parsed).value_or(false)) return;
  cannot_run("tool-missing", fmt::format("{} is {}, and this run needs {}; see {}", tool["name"].text(), found,
                                         range.text(), tool["get"].text()));
}

void record_versions(RunState& run) {
  static const RE2 number(R"((\d+\.\d+[\w.+-]*))");
  for (const Value& tool : tools_for(run.plan)) {
    if (!tool["version"].exists()) continue;
    const process::Result result = run.shell.run(run.commands.version(tool));
    if (!result.ok())
      cannot_run("tool-failed",
                 fmt::format("`{}` {}; mend or reinstall it", run.commands.version(tool).str(), result.failure()));
    // nvkind built by `go install` calls itself "devel".
    std::string version(after_last(trim(result.out), ' '));
    RE2::PartialMatch(result.out, number, &version);
    run.record.versions[tool["name"].text()] = version;
    require_accepted(tool, tool["accepts"][name_of(run.plan.mode)], version);
  }
}

void read_host(RunState& run) {
  const process::Result result = run.shell.ask(run.commands.smi_xml());
  run.shell.keep("nvidia-smi/host.xml", result.out);
  // The library mismatch is on standard output, with status 18.
  Machine host{"this host", gpu_host::read_smi(result.out + result.err), {}};
  Findings findings = gpu_host::check_readable(host.report, host.name);
  if (host.report.failure["noGpu"].is_true()) throw Error(Error::Kind::could_not_run, findings);
  if (run.record.basis != Basis::replayed) run.record.basis = has_real_driver() ? Basis::hardware : Basis::replayed;
  if (!result.ok() && !host.report.failure.exists())
    fail_stage("gpu-unreadable",
               fmt::format("nvidia-smi on this host {}; look for Xid errors in dmesg", result.failure()));
  if (!findings.empty()) throw StageFailure{findings};
  host.topology = gpu_host::read_smi(run.shell.run(run.commands.smi_topology()).out);
  record_machine(run.record, host.report);
  run.host = std::move(host);
}

// A setting that is left at its default is printed as a comment.
Findings check_toolkit(RunState& run) {
  const std::string config = run.shell.run(run.commands.toolkit_config()).out;
  Findings findings;
  for (const Entry& setting : tool_facts()["toolkit"].entries()) {
    const std::string& value = setting.value["value"].text();
    if (RE2::PartialMatch(config, fmt::format(R"((?m)^\s*{}\s*=\s*{})", setting.key, value))) continue;
    findings.push_back(
        {.code = "gpu-toolkit",
         .message = "the container toolkit " + setting.value["else"].text(),
         .subject = setting.key,
         .advice = fmt::format("run `sudo nvidia-ctk config --set {}={} --in-place`", setting.key, value)});
  }
  return findings;
}

Findings check_kernel(RunState& run) {
  // Debian keeps it off a user's PATH.
  const std::string sysctl = run.system.has_program("sysctl") ? "sysctl" : "/sbin/sysctl";
  Findings findings;
  for (const Entry& least : tool_facts()["leastKernelSettings"].entries()) {
    const std::string found(trim(run.shell.run(run.commands.kernel_setting(sysctl, least.key)).out));
    if (parse_integer(found).value_or(0) >= least.value.as_integer()) continue;
    findings.push_back({.code = "gpu-kernel-limit",
                        .message = fmt::format("{} is {}, and the cluster's pods need {}", least.key,
                                               found.empty() ? "unknown" : found, least.value.text()),
                        .subject = least.key,
                        .advice = fmt::format("run `sudo sysctl {}={}`", least.key, least.value.text())});
  }
  return findings;
}

Findings check_internet(RunState& run) {
  const std::string& address = tool_facts()["packages"].text();
  const process::Result result = run.shell.ask(run.commands.reach(address));
  if (result.ok()) return {};
  return {{.code = "gpu-offline",
           .message = fmt::format("nvkind needs {}, and curl {}", address, result.failure()),
           .advice = "give this host the internet, or a proxy in HTTPS_PROXY"}};
}

Findings check_docker(RunState& run) {
  Findings findings;
  const auto lacks = [&](Code code, std::string message) {
    findings.push_back({code, Severity::error, {}, std::move(message)});
  };
  Value info;
  try {
    info = run.shell.json(run.commands.docker_info());
  } catch (const StageFailure&) {
    // Reported below: some clients give the daemon's absence as a status, others only as an empty field.
  }
  if (info["ServerVersion"].text().empty()) {
    lacks("gpu-docker", "Docker's daemon does not answer; start it, and check that `docker info` works for this user");
    return findings;
  }
  run.record.versions["docker"] = info["ServerVersion"].text();
  if (info["DefaultRuntime"].text() != "nvidia") {
    lacks("gpu-docker",
          fmt::format("Docker's default runtime is {}, not nvidia; run `sudo nvidia-ctk runtime configure "
                      "--runtime=docker --set-as-default --cdi.enabled` and restart Docker",
                      info["DefaultRuntime"].text()));
  }
  if (info["CDISpecDirs"].size() == 0) {
    lacks("gpu-docker",
          "Docker has CDI switched off; run `sudo nvidia-ctk runtime configure --runtime=docker --set-as-default "
          "--cdi.enabled` and restart Docker, which must be 25 or later");
  }
  const Value& least = run.plan.settings.spec["host"];
  const std::string& root = info["DockerRootDir"].text();
  std::error_code error;
  const double disk = static_cast<double>(fs::space(root, error).available) / 1e9;
  if (error)
    lacks("gpu-disk", fmt::format("cannot tell the free space in {} ({}); use this host's own Docker daemon", root,
                                  error.message()));
  if (!error && disk < least["diskGB"].as_real())
    lacks("gpu-disk", fmt::format("{} has {:.0f} GB free, and the run needs {}; try `docker system prune`", root, disk,
                                  least["diskGB"].text()));
  if (const double memory = info["MemTotal"].as_real() / 1e9; memory < least["memoryGB"].as_real())
    lacks("gpu-memory", fmt::format("Docker has {:.0f} GB of memory, and the run needs {}; use a larger machine",
                                    memory, least["memoryGB"].text()));
  return findings;
}

}  // namespace

void record_machine(gpu_host::Record& record, const gpu_host::SmiReport& report) {
  record.gpus = fmt::format("{} x {}", report.gpus.size(), report.gpus.front().name);
  record.versions["driver"] = report.driver;
  record.versions["cuda"] = report.cuda;
}

void check_host(RunState& run, verdict::Result& stage) {
  const Plan& plan = run.plan;
  require_tools(run);
  if (uses_stand_ins(plan) || plan.stand_in_charts) run.record.basis = Basis::replayed;
  record_versions(run);
  stage.examined = tools_for(plan).size();
  if (plan.mode == Mode::kubeconfig) {
    stage.summary = fmt::format("kubectl {}, helm {}", run.record.version_of("kubectl"), run.record.version_of("helm"));
    return;
  }
  read_host(run);
  const Machine& host = *run.host;
  Findings unfit = gpu_host::check_hardware(host.report, plan.settings.expected, host.name);
  if (plan.mode == Mode::nvkind) {
    for (const auto check : {check_toolkit, check_docker, check_kernel, check_internet}) append(unfit, check(run));
  }
  if (!unfit.empty()) throw Error(Error::Kind::could_not_run, unfit);
  // kind's nodes share the host's driver, so a wrong one is known before the hour that a cluster takes.
  if (plan.mode == Mode::nvkind)
    stage.findings = gpu_host::check_driver(host.report, plan.settings.expected, host.name);
  stage.summary = fmt::format("{}, driver {}, CUDA {}", run.record.gpus, host.report.driver, host.report.cuda);
}

}  // namespace aicr::nvkind
