#include "simulators/nvkind/probe.h"

#include "harness/support/base/wording.h"
#include "simulators/nvkind/objects.h"

namespace aicr::nvkind {
namespace {

// The runtime's probe reads the node's files, and the others take all of its GPUs.
Value pod_spec(const RunState& run, const std::string& probe, const Value& node) {
  const bool uses_gpus = probe != "runtime";
  const std::string gpus = std::to_string(allocatable_gpus(node));
  Value spec = cluster_facts()[uses_gpus ? "gpuPod" : "hostPod"];
  Strings command{"sh", "-c", cluster_facts()["prelude"].text() + cluster_facts()["probes"][probe].text(), probe};
  if (probe == "nccl") append(command, run.commands.all_reduce(gpus).arguments);
  Value container = spec["containers"]
                        .items()
                        .front()
                        .with("command", Value::strings(command))
                        .with("image", run.plan.settings.spec["images"][probe == "nccl" ? "nccl" : "cuda"]);
  if (uses_gpus)
    container = yaml::set_path(container, {"resources", "limits", cluster_facts()["gpuResource"].text()}, gpus);
  if (uses_gpus && run.has_runtime_class) spec = spec.with("runtimeClassName", "nvidia");
  const Value field =
      Value::map({{"key", "metadata.name"}, {"operator", "In"}, {"values", Value::strings({name_in(node)})}});
  return yaml::set_path(
      spec.with("containers", Value::list({container})),
      {"affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms"},
      Value::list({Value::map({{"matchFields", Value::list({field})}})}));
}

// A Job, whose controller waits for the new namespace's service account. A bare pod would be refused until then.
Value job_for(const RunState& run, const std::string& probe, const Value& spec, std::size_t number) {
  const Value labels = Value::map({{"labels", Value::map({{std::string(probe_label), probe}})}});
  const Value pod = Value::map({{"metadata", labels}, {"spec", spec}});
  return Value::map(
      {{"apiVersion", "batch/v1"},
       {"kind", "Job"},
       {"metadata", Value::map({{"name", fmt::format("{}-{}", probe, number)}, {"namespace", run.plan.name}})},
       {"spec",
        Value::map({{"backoffLimit", Value::integer(0)},
                    {"activeDeadlineSeconds", Value::integer(run.plan.settings.deadlines.at(probe).count() + 60)},
                    {"template", pod}})}});
}

// `probe` is the name of the stage.
void start_pods(RunState& run, const std::string& probe, const Values& specs) {
  Values objects;
  if (!run.has_probe_namespace) {
    const Value named = yaml::set_path(cluster_facts()["namespace"], {"metadata", "name"}, run.plan.name);
    objects.push_back(yaml::set_path(named, {"metadata", "labels", std::string(run_label)}, run.plan.name));
  }
  for (std::size_t i = 0; i < specs.size(); ++i) objects.push_back(job_for(run, probe, specs[i], i));
  run.has_probe_namespace = true;
  run.shell.output(run.commands.create(objects));
}

// It is pulled when aicr would pull it.
Value pod_of_image(const std::string& image, bool is_retagged) {
  const Value& spec = cluster_facts()["imagePod"];
  Value container = spec["containers"].items().front().with("image", image);
  if (is_retagged) container = container.with("imagePullPolicy", "Always");
  if (yaml::matches_any(validator_facts()["neverPulled"], image))
    container = container.with("imagePullPolicy", "Never");
  return spec.with("containers", Value::list({container}));
}

void note_digest(const Value& pod, std::map<std::string, std::string>& digests) {
  for (const Value& status : pod["status"]["containerStatuses"].items()) {
    const std::string& image = pod["spec"]["containers"].items().at(0)["image"].text();
    const Value& waiting = status["state"]["waiting"];
    if (yaml::matches_any(cluster_facts()["imageFailures"], waiting["reason"].text())) {
      cannot_run("gpu-validator-image",
                 fmt::format("the cluster cannot get {} ({}); correct validate.images in the scenario", image,
                             on_one_line(waiting["message"].or_else(waiting["reason"]).text())));
    }
    if (!status["imageID"].text().empty()) digests[image] = after_last(status["imageID"].text(), '@');
  }
}

ProbeOutput split_into_parts(const std::string& node, std::string_view log) {
  ProbeOutput output{node, {}};
  ProbeOutput::Part* part = nullptr;
  for (const std::string& line : split_lines(log)) {
    // A command's last line may lack its line end.
    const std::size_t mark = line.rfind("### status ");
    if (part != nullptr) part->text += line.substr(0, mark) + "\n";
    if (part != nullptr && mark != std::string::npos) {
      part->status = parse_integer(after_last(line, ' '));
      part = nullptr;
    } else if (part == nullptr && line.starts_with("### ")) {
      part = &output.parts[line.substr(4)];
    }
  }
  return output;
}

std::string why_pod_never_ran(const Value& pod, const process::Result& logs) {
  Value reason = pod["status"]["message"];
  for (const Value& container : pod["status"]["containerStatuses"].items())
    reason = container["state"]["terminated"]["message"].or_else(reason);
  return reason.exists() ? shorten(reason.text(), 400) : "kubectl logs " + logs.failure();
}

}  // namespace

std::vector<ProbeOutput> run_probe(RunState& run, const std::string& probe, const Values& nodes) {
  Values specs;
  for (const Value& node : nodes) specs.push_back(pod_spec(run, probe, node));
  start_pods(run, probe, specs);

  std::map<std::string, Value> pod_on;
  run.shell.wait_until("gpu-pod", [&]() -> std::string {
    const Value pods = run.shell.json(run.commands.probe_pods(probe));
    for (const Value& pod : pods["items"].items()) {
      if (std::string why = why_not_finished(pod); !why.empty()) return why;
      pod_on[pod["spec"]["nodeName"].text()] = pod;
    }
    for (const Value& node : nodes) {
      if (!pod_on.contains(name_in(node))) return fmt::format("no pod has been created for {}", name_in(node));
    }
    return "";
  });

  std::vector<ProbeOutput> outputs;
  for (const std::string& node : names_in(nodes)) {
    const process::Result logs = run.shell.ask(run.commands.logs(name_in(pod_on[node])));
    run.shell.keep(fmt::format("pods/{}-{}.log", probe, node), logs.out);
    outputs.push_back(split_into_parts(node, logs.out));
    if (outputs.back().parts.empty())
      fail_stage("gpu-pod", fmt::format("the {} pod on {} did not run: {}; see events.txt in the evidence", probe, node,
                                        why_pod_never_ran(pod_on[node], logs)));
  }
  return outputs;
}

std::map<std::string, std::string> digests_on_cluster(RunState& run, const Strings& images, bool is_retagged) {
  Values specs;
  for (const std::string& image : images) specs.push_back(pod_of_image(image, is_retagged));
  start_pods(run, "validate", specs);
  std::map<std::string, std::string> digests;
  run.shell.wait_until("gpu-pod", [&]() -> std::string {
    for (const Value& pod : run.shell.items(run.commands.probe_pods("validate"))) note_digest(pod, digests);
    const auto missing = std::ranges::find_if(images, [&](const std::string& each) { return !digests.contains(each); });
    return missing == images.end() ? "" : fmt::format("no pod has started with {}", *missing);
  });
  return digests;
}

}  // namespace aicr::nvkind
