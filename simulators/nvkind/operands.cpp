// The stage that holds the cluster to the operators' models, and so checks both.
#include "harness/support/base/wording.h"
#include "harness/support/yaml/reader.h"
#include "simulators/nvkind/objects.h"
#include "simulators/nvkind/promises.h"
#include "simulators/nvkind/stages.h"

namespace aicr::nvkind {
namespace {

// As Helm installed them, hooks included, since some charts make their custom resources in one.
std::vector<operators::ReleaseObject> installed_objects(RunState& run) {
  Strings cluster_scoped;
  for (const std::string& line : split_lines(run.shell.output(run.commands.cluster_scoped_kinds())))
    cluster_scoped.emplace_back(after_last(trim(line), ' '));
  const std::set<Release> in_helm = installed_releases(run);
  std::vector<operators::ReleaseObject> installed;
  Findings ignored;
  for (const Release& release : run.plan.releases) {
    if (!in_helm.contains(release)) continue;
    for (const char* part : {"manifest", "hooks"}) {
      const SourcePtr source = make_source(fmt::format("helm get {} {}", part, release.name),
                                           run.shell.output(run.commands.get_release(part, release)));
      for (const kube::Object& object : kube::objects_in(yaml::read_documents(source, {.repeated_keys = &ignored}))) {
        const bool has_namespace = !has(cluster_scoped, object.kind());
        installed.push_back(
            {has_namespace ? object.in_namespace(release.target_namespace) : object.document(), release.component});
      }
    }
  }
  return installed;
}

operators::Machines bare_machines(const RunState& run) {
  const Value& facts = cluster_facts()["gpuNode"];
  operators::Machines machines;
  for (const Value& node : run.bare_nodes) {
    const Value os = Value::map({{"id", os_id_of(node)}, {"version", os_version_of(node)}});
    operators::Machine& machine = machines.emplace_back(operators::Machine{node, Value::map({{"os", os}}), {}});
    const auto found = std::find_if(run.machines.begin(), run.machines.end(),
                                    [&](const Machine& one) { return one.name == name_in(node); });
    if (found == run.machines.end()) continue;
    const gpu_host::Gpu& gpu = found->report.gpus.front();
    const Value gpus = Value::map({{"product", replace_all(gpu.name, " ", "-")},
                                   {"count", Value::count(found->report.gpus.size())},
                                   {"memory", Value::integer(gpu.memory_total_mib.value_or(0))}});
    machine.hardware = machine.hardware.with("gpu", gpus).with("pci", facts["pci"]);
    machine.software = facts["software"].item_texts();
  }
  return machines;
}

// One for each operand, with its nodes.
Findings broken_promises(const std::vector<Promise>& promises, const ClusterView& cluster) {
  std::map<std::pair<const operators::Made*, std::string>, Strings> nodes_by_cause;
  for (const Promise& promise : promises) {
    if (std::string why = why_not_kept(promise, cluster); !why.empty())
      nodes_by_cause[{promise.operand, std::move(why)}].push_back(promise.node);
  }
  Findings findings;
  for (const auto& [cause, nodes] : nodes_by_cause) {
    const operators::Made& operand = *cause.first;
    findings.push_back({.code = "gpu-operand",
                        .message = fmt::format("{} {}, and the model {} promises it on {}", kube::id_of(operand.object),
                                               cause.second, operand.cause.model, some_of(nodes)),
                        .component = operand.cause.component,
                        .subject = kube::id_of(operand.object),
                        .advice = "see workloads.txt and events.txt in the evidence, and the operator's log"});
  }
  return findings;
}

void record_differences(RunState& run, Strings differences, verdict::Result& stage) {
  run.record.differences = std::move(differences);
  if (run.record.differences.empty()) return;
  run.shell.keep("simulation-differences.txt", join(run.record.differences, "\n") + "\n");
  stage.findings.push_back(
      {.code = "gpu-simulation-differs",
       .severity = Severity::warning,
       .message = fmt::format("the cluster differs from the simulation in {}; for one, {}",
                              count_of(run.record.differences.size(), "way"), run.record.differences.front()),
       .advice = "see simulation-differences.txt in the evidence, and correct the models"});
}

}  // namespace

void check_operands(RunState& run, verdict::Result& stage) {
  const std::vector<operators::ReleaseObject> installed = installed_objects(run);
  const operators::Effects effects = simulate(run.plan.models, installed, bare_machines(run));
  const std::vector<Promise> promises = promises_of(effects, names_in(run.gpu_nodes));
  ClusterView cluster;
  const std::string obstacle = run.shell.poll([&] {
    stage.findings.clear();
    cluster.nodes = run.shell.items(run.commands.get("nodes"));
    cluster.workloads = run.shell.items(run.commands.get(workload_kinds));
    cluster.pods = run.shell.items(run.commands.get("pods"));
    std::erase_if(cluster.workloads, [&](const Value& workload) { return !is_of_the_bundle(run, workload); });
    stage.findings = broken_promises(promises, cluster);
    return stage.findings.empty() ? "" : stage.findings.front().message;
  });
  // The cluster did not answer.
  if (!obstacle.empty() && stage.findings.empty()) fail_stage("gpu-command", obstacle);
  if (stage.findings.empty() && run.machines.size() < run.gpu_nodes.size())
    cannot_run("gpu-operand", "the models need to know each node's GPUs; mend the driver stage first");
  record_differences(run, differences_between(effects, installed, cluster), stage);
  stage.examined = promises.size();
  stage.is_optional = true;
  stage.summary = promises.empty()
                      ? "no operator's model promises an operand on a GPU node"
                      : fmt::format("{} that the models promise are ready on {}", count_of(promises.size(), "pod"),
                                    count_of(run.gpu_nodes.size(), "GPU node"));
}

}  // namespace aicr::nvkind
