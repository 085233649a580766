// The life of the cluster: creating or reaching it, deploying the bundle, and leaving nothing behind.
#include "harness/support/base/builtin.h"
#include "harness/support/base/wording.h"
#include "harness/support/process/file_lock.h"
#include "harness/support/yaml/json.h"
#include "simulators/nvkind/kind_config.h"
#include "simulators/nvkind/objects.h"
#include "simulators/nvkind/stages.h"

namespace aicr::nvkind {
namespace {

// Holds a file for each kind cluster of the harness's, which its run keeps locked.
fs::path claims_folder() { return cache_folder() / "nvkind"; }

Values get(RunState& run, const std::string& kinds) { return run.shell.items(run.commands.get(kinds)); }

// Empty once the cluster is gone. kind's own status is not trusted for that.
std::string delete_cluster(RunState& run, const std::string& name) {
  const process::Result deleted = run.shell.run(run.commands.delete_cluster(name));
  const process::Result listed = run.shell.ask(run.commands.list_clusters());
  if (listed.ok() && !has(split_words(listed.out), name)) {
    std::error_code ignored;
    fs::remove(claims_folder() / name, ignored);
    return "";
  }
  return fmt::format("the cluster {} may still be there, for kind {}; run `{}`", name,
                     (listed.ok() ? deleted : listed).failure(), run.commands.delete_cluster(name).str());
}

void delete_clusters_of_killed_runs(RunState& run, verdict::Result& stage) {
  for (const std::string& name : split_words(run.shell.output(run.commands.list_clusters()))) {
    const fs::path claim = claims_folder() / name;
    if (!is_plain_file_name(name) || !is_claim(claim, name) || process::FileLock::is_held(claim)) continue;
    const std::string problem = delete_cluster(run, name);
    stage.findings.push_back(
        {"gpu-stale-cluster",
         Severity::warning,
         {},
         problem.empty() ? fmt::format("deleted the cluster {}, which an earlier run had left", name) : problem});
  }
}

// A kubelet always says which machine it runs on.
void note_simulated_nodes(RunState& run, const Values& nodes) {
  for (const Value& node : nodes) {
    const Value& info = node["status"]["nodeInfo"];
    const bool marked = node["metadata"]["annotations"][cluster_facts()["simulatedNodeAnnotation"].text()].exists();
    const bool has_kubelet = !info["bootID"].text().empty() || !info["machineID"].text().empty();
    if (marked || (is_ready(node) && !has_kubelet)) run.record.basis = gpu_host::Basis::replayed;
  }
}

// By UUID, since the index starts again on each node.
void require_host_gpus_in_nodes(RunState& run) {
  Strings visible;
  const Value nodes = run.shell.json(run.commands.print_gpus());
  for (const Value& node : nodes.items()) {
    for (const Value& gpu : node["gpus"].items()) visible.push_back(gpu["UUID"].text());
    if (node["gpus"].size() > 0) run.nodes_given_gpus.push_back(node["node"].text());
  }
  const std::vector<gpu_host::Gpu>& gpus = run.host->report.gpus;
  const auto seen = static_cast<std::size_t>(
      std::count_if(gpus.begin(), gpus.end(), [&](const gpu_host::Gpu& gpu) { return has(visible, gpu.uuid); }));
  if (seen == gpus.size()) return;
  fail_stage(
      "gpu-not-visible",
      fmt::format("the cluster's nodes see {} of this host's {}; see logs/cluster.log for how nvkind set them up", seen,
                  count_of(gpus.size(), "GPU")));
}

// kind's nodes share the host's PCI bus, so NFD finds the GPUs on all of them. On a node that was given none, the
// operator's pods would wait for ever, and its ClusterPolicy would never be ready.
void keep_operands_off_other_nodes(RunState& run) {
  Strings others = names_in(run.bare_nodes);
  std::erase_if(others, [&](const std::string& node) { return has(run.nodes_given_gpus, node); });
  if (!others.empty()) run.shell.output(run.commands.keep_operands_off(others));
}

// Were the user to switch context during the run, its teardown would otherwise reach another cluster.
void copy_named_context(RunState& run) {
  const Value config = run.shell.json(run.commands.export_context());
  if (config["clusters"].size() != 1 || config["clusters"].items().front()["cluster"]["server"].text().empty())
    fail_stage("gpu-no-cluster",
               "the kubeconfig's current context names no server; choose one with `kubectl config use-context`");
  run.record.machine = config["current-context"].text();
  // Its folder is private already, but Helm warns by the file's own mode.
  run.system.write(run.plan.kubeconfig, yaml::to_json(config), Access::owner_only);
}

// An upgrade of the user's own release could not be undone.
void take_inventory(RunState& run) {
  const std::set<Release> installed = installed_releases(run);
  Strings taken;
  for (const Release& release : run.plan.releases) {
    const auto same_name = [&](const Release& other) { return other.name == release.name; };
    if (std::any_of(installed.begin(), installed.end(), same_name)) taken.push_back(release.name);
  }
  if (!taken.empty()) {
    cannot_run("gpu-release-exists",
               fmt::format("the cluster already has {}, which the run would overwrite; use a fresh cluster, or "
                           "leave it out with `set: {}:enabled=false` in the scenario's flags",
                           some_of(taken), taken.front()));
  }
  run.before = {names_in(get(run, "namespaces")),
                split_words(run.shell.output(run.commands.custom_resource_definitions()))};
}

std::string why_no_device_plugin(RunState& run) {
  bool runs = false;
  for (const Value& set : get(run, "daemonsets")) {
    if (!glob_matches(cluster_facts()["devicePlugin"].text(), name_in(set))) continue;
    if (std::string why = why_not_ready(set); !why.empty()) return why;
    runs |= pods_wanted_by(set) > 0;
  }
  return runs ? "" : "no NVIDIA device plugin runs on any node";
}

// The operator's label alone does not tell, since it also comes to kind's control-plane node.
bool should_have_gpus(const RunState& run, const Value& node) {
  if (run.plan.mode == gpu_host::Mode::nvkind) return has(run.nodes_given_gpus, name_in(node));
  const Value& labels = node["metadata"]["labels"];
  return labels[cluster_facts()["gpuNodeLabel"].text()].text() == "true" &&
         !labels[cluster_facts()["controlPlaneLabel"].text()].exists();
}

std::string why_gpus_are_not_allocatable(RunState& run) {
  run.gpu_nodes.clear();
  std::int64_t total = 0;
  for (const Value& node : get(run, "nodes")) {
    const std::int64_t gpus = allocatable_gpus(node);
    if (gpus == 0 && !should_have_gpus(run, node)) continue;
    if (!is_ready(node)) return fmt::format("the GPU node {} is not ready", name_in(node));
    if (gpus == 0) return fmt::format("the node {} has no allocatable GPU", name_in(node));
    run.gpu_nodes.push_back(node);
    total += gpus;
  }
  const std::int64_t wanted = run.host ? static_cast<std::int64_t>(run.host->report.gpus.size())
                                       : run.plan.settings.expected.count.as_integer();
  return total >= wanted ? "" : fmt::format("{} of {} GPUs are allocatable", total, wanted);
}

std::set<Release> own_releases(RunState& run) {
  std::set<Release> releases;
  for (const std::string& line : split_lines(run.shell.output(run.commands.own_releases()))) {
    const Strings words = split_words(line);
    if (words.size() == 2) releases.insert({.name = words[1], .target_namespace = words[0]});
  }
  return releases;
}

// Carries on past a failure, so that as little as possible is left.
void remove_what_was_installed(RunState& run, verdict::Result& stage) {
  const auto attempt = [&](const process::Command& command) {
    run.shell.allow_at_least(std::chrono::seconds(20));
    const process::Result result = run.shell.run(command);
    if (!result.ok())
      stage.findings.push_back({"gpu-teardown",
                                Severity::error,
                                {},
                                fmt::format("`{}` {}; run it again by hand", command.str(), result.failure())});
  };
  stage.is_optional = true;
  const std::set<Release> own = own_releases(run);
  for (auto release = run.plan.releases.rbegin(); release != run.plan.releases.rend(); ++release) {
    if (!own.contains(*release)) continue;
    attempt(run.commands.uninstall(*release));
    ++stage.examined;
  }
  Strings namespaces = names_in(run.shell.items(run.commands.own_namespaces()));
  // A namespace stays while a release is in it: one of the run's that would not go, or one that came meanwhile.
  for (const Release& left : installed_releases(run)) std::erase(namespaces, left.target_namespace);
  if (!namespaces.empty()) attempt(run.commands.delete_namespaces(namespaces));
  stage.summary =
      fmt::format("removed {} and {}", count_of(stage.examined, "release"), count_of(namespaces.size(), "namespace"));
  Strings left = names_in(get(run, "namespaces"));
  std::erase_if(left,
                [&](const std::string& name) { return has(run.before->namespaces, name) || has(namespaces, name); });
  if (!left.empty()) stage.summary += fmt::format("; left the new {}", some_of(left));

  Strings definitions;
  for (const std::string& name : split_words(run.shell.output(run.commands.custom_resource_definitions()))) {
    if (!has(run.before->definitions, name)) definitions.emplace_back(after_last(name, '/'));
  }
  if (definitions.empty()) return;
  run.shell.keep("new-crds.txt", join(definitions, "\n") + "\n");
  stage.findings.push_back(
      {"gpu-crds-left",
       Severity::warning,
       {},
       fmt::format("Helm leaves CRDs, and deleting one deletes everyone's objects of that kind; to remove {}, see "
                   "new-crds.txt in the evidence",
                   some_of(definitions))});
}

}  // namespace

void create_cluster(RunState& run, verdict::Result& stage) {
  delete_clusters_of_killed_runs(run, stage);
  if (run.plan.settings.config_template.empty()) {
    for (const auto& [path, text] : kind_config_files(run.plan.name, run.plan.kind_config()))
      run.system.write(path, text, Access::usual);
  }
  run.system.claim(claims_folder() / run.plan.name);
  run.owns_cluster = true;
  // nvkind can fail and leave a sound cluster, and succeed with no GPU in it.
  const process::Result created = run.shell.run(run.commands.create_cluster());
  if (!run.has_kubeconfig())
    fail_stage("gpu-no-cluster", fmt::format("nvkind made no cluster and {}; see logs/cluster.log", created.failure()));
  if (!created.ok())
    stage.findings.push_back({"gpu-nvkind-status",
                              Severity::warning,
                              {},
                              fmt::format("nvkind {}; judging the cluster by its nodes", created.failure())});
  run.shell.wait_until("gpu-nodes-not-ready", [&]() -> std::string {
    run.bare_nodes = get(run, "nodes");
    Values nodes = run.bare_nodes;
    note_simulated_nodes(run, nodes);
    stage.examined = nodes.size();
    if (nodes.empty()) return "the cluster has no nodes";
    std::erase_if(nodes, is_ready);
    return nodes.empty() ? ""
                         : fmt::format("{} not ready", some_of(names_in(nodes)) + (nodes.size() == 1 ? " is" : " are"));
  });
  require_host_gpus_in_nodes(run);
  keep_operands_off_other_nodes(run);
  stage.summary = fmt::format("{} has {} and sees {}", run.plan.name, count_of(stage.examined, "ready node"),
                              count_of(run.host->report.gpus.size(), "GPU"));
}

void reach_cluster(RunState& run, verdict::Result& stage) {
  try {
    copy_named_context(run);
    const Values nodes = get(run, "nodes");
    if (nodes.empty()) fail_stage("gpu-no-cluster", "the cluster has no nodes; name another with --kubeconfig");
    if (run.record.basis == gpu_host::Basis::no_gpu) run.record.basis = gpu_host::Basis::hardware;
    note_simulated_nodes(run, nodes);
    take_inventory(run);
    run.bare_nodes = nodes;
    stage.examined = nodes.size();
    stage.summary =
        fmt::format("{} has {}, and none of the bundle's releases", run.record.machine, count_of(nodes.size(), "node"));
  } catch (const StageFailure& failure) {
    // The user's cluster is not the recipe's doing.
    throw Error(Error::Kind::could_not_run, failure.findings);
  }
}

std::set<Release> installed_releases(RunState& run) {
  std::set<Release> releases;
  const Value listed = run.shell.json(run.commands.list_releases());
  for (const Value& release : listed.items()) releases.insert({release["name"].text(), release["namespace"].text()});
  return releases;
}

void deploy(RunState& run, verdict::Result& stage) {
  if (run.plan.aicr.empty()) {
    stage.findings.push_back(
        {.code = "gpu-own-deploy-script",
         .severity = Severity::warning,
         .message = "this run uses the harness's deploy.sh, and leaves the one that users get untested",
         .advice = "name your aicr in AICR_BIN"});
  }
  if (run.before)
    run.system.write(run.plan.marking_helm(), builtin_source("simulators/nvkind/data/marking-helm.sh")->text,
                     Access::executable);
  const process::Result result = run.shell.run(run.commands.deploy());
  if (!result.ok())
    fail_stage("gpu-deploy", fmt::format("the bundle's deploy.sh {}; see logs/deploy.log", result.failure()));
  run.shell.wait_until("gpu-device-plugin", [&] { return why_no_device_plugin(run); });
  run.shell.wait_until("gpu-not-allocatable", [&] { return why_gpus_are_not_allocatable(run); });
  run.has_runtime_class = has(names_in(get(run, "runtimeclasses")), "nvidia");
  stage.examined = run.plan.releases.size();
  stage.summary = fmt::format("installed {} with {} deploy.sh; the device plugin offers GPUs on {}",
                              count_of(stage.examined, "release"), run.plan.aicr.empty() ? "the harness's" : "aicr's",
                              count_of(run.gpu_nodes.size(), "node"));
}

void gather_evidence(RunState& run, verdict::Result& stage) {
  const auto note = [&](const process::Command& command, const process::Result& result) {
    if (result.ok()) ++stage.examined;
    if (!result.ok())
      stage.findings.push_back({"gpu-evidence",
                                Severity::warning,
                                {},
                                fmt::format("the evidence lacks `{}`, which {}", command.str(), result.failure())});
  };
  for (const auto& [file, command] : run.commands.evidence()) {
    if (!run.has_kubeconfig()) break;
    const process::Result result = run.shell.ask(command);
    run.shell.keep(file, result.out);
    note(command, result);
  }
  if (run.owns_cluster && run.record.status() != verdict::Status::passed)
    note(run.commands.export_logs(), run.shell.run(run.commands.export_logs()));

  stage.summary = fmt::format("kept {} of the cluster", count_of(stage.examined, "view"));
}

void tear_down(RunState& run, verdict::Result& stage) {
  if (run.before) return remove_what_was_installed(run, stage);
  if (const std::string problem = delete_cluster(run, run.plan.name); !problem.empty())
    fail_stage("gpu-teardown", problem);
  stage.examined = 1;
  stage.summary = fmt::format("{} is gone", run.plan.name);
}

}  // namespace aicr::nvkind
