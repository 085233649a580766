#include "simulators/kwok/chain.h"

#include <algorithm>

#include "harness/support/yaml/reader.h"

namespace aicr::kwok {
namespace {

using operators::Machine;
using operators::Machines;

const Value& chain_facts() {
  static const Value content = yaml::read_builtin("simulators/kwok/data/chain.yaml");
  return content;
}

bool holds_on(const Value& link, const Machine& machine) {
  const Values& labels = link["labels"].items();
  const Values& software = link["software"].items();
  return std::any_of(
             labels.begin(), labels.end(),
             [&](const Value& key) { return machine.node["metadata"]["labels"][key.text()].text() == "true"; }) ||
         std::any_of(software.begin(), software.end(),
                     [&](const Value& name) { return has(machine.software, name.text()); });
}

bool link_holds(const Value& link, const Machines& machines) {
  return std::all_of(machines.begin(), machines.end(),
                     [&](const Machine& machine) { return !has_gpus(machine) || holds_on(link, machine); });
}

const Value& gpu_pod_objects() {
  static const Value content = yaml::read_builtin("simulators/kwok/data/gpu-pod.yaml");
  return content;
}

Value whole_node_pods(const Value& gpus) {
  const Value& daemon_set = gpu_pod_objects()["daemonSet"];
  const yaml::Path containers{"spec", "template", "spec", "containers"};
  const Value& container = yaml::get_path(daemon_set, containers).items().front();
  const yaml::Path limit{"resources", "limits", std::string(cluster::gpu_resource)};
  return yaml::set_path(daemon_set, containers, Value::list({yaml::set_path(container, limit, gpus)}));
}

std::string cause_of(const Value& link, const Stack& stack, const operators::Effects& effects,
                     const operators::Placements& placements, bool held) {
  if (link_holds(link, stack.bare.machines)) return "the provider";
  for (const Value& software : link["software"].items()) {
    for (const operators::Supply& supply : effects.supplies) {
      if (supply.software == software.text()) return supply.workload;
    }
  }
  for (const Value& pattern : link["workloads"].items()) {
    for (const auto& placement : placements) {
      if (glob_matches(pattern.text(), placement.first)) return placement.first;
    }
  }
  return held ? "an operator's model" : "nothing in the recipe";
}

}  // namespace

bool is_gpu_stack_component(std::string_view name) { return matches_any(chain_facts()["stackComponents"], name); }

bool brings_link(const Value& link, const operators::Effects& effects, const std::string& workload) {
  const auto supplies_it = [&](const operators::Supply& supply) {
    return supply.workload == workload && has(link["software"].item_texts(), supply.software);
  };
  return matches_any(link["workloads"], workload) ||
         std::any_of(effects.supplies.begin(), effects.supplies.end(), supplies_it);
}

Value first_broken_link(const Machines& machines) {
  const Values& links = chain_facts()["links"].items();
  const auto is_broken = [&](const Value& link) { return !link_holds(link, machines); };
  const auto stops_pods = [&](const Value& link) { return link["isNeeded"].is_true() && is_broken(link); };
  if (std::none_of(links.begin(), links.end(), stops_pods)) return {};
  return *std::find_if(links.begin(), links.end(), is_broken);
}

bool supply_link(const Value& link, std::vector<operators::ReleaseObject>& installed, Machines& machines) {
  const yaml::Path path = yaml::parse_path("spec." + link["switch"]["path"].text());
  for (operators::ReleaseObject& each : installed) {
    if (each.object["kind"] != link["switch"]["kind"] || !yaml::get_path(each.object, path).is_false()) continue;
    each.object = yaml::set_path(each.object, path, Value::boolean(true));
    return true;
  }
  const Machines before = machines;
  for (Machine& machine : machines) {
    if (!has_gpus(machine)) continue;
    if (link["labels"].exists()) set_label(machine, link["labels"].items().front().text(), "true");
    if (link["software"].exists()) add_once(machine.software, link["software"].items().front().text());
  }
  return machines != before;
}

kube::ObjectFinding missing_link(const Stack& stack, const Value& link) {
  kube::ObjectFinding problem{.code = "gpu-chain-broken",
                              .object = "a pod that asks for GPUs",
                              .what = "cannot start: " + link["lack"].text(),
                              .subject = link["name"].text(),
                              .advice = link["advice"].text()};
  for (const Value& ref : stack.left_out) {
    if (!matches_any(link["suppliers"], ref["name"].text())) continue;
    problem.component = ref["name"].text();
    problem.culprit = kube::DisabledComponent{problem.component};
    problem.what += fmt::format(", as {} is switched off", problem.component);
    return problem;
  }
  const std::string& path = link["switch"]["path"].text();
  for (const operators::ReleaseObject& each : stack.content.objects) {
    if (!path.empty() && each.object["kind"] == link["switch"]["kind"]) {
      problem.component = each.component;
      if (!yaml::get_path(each.object["spec"], yaml::parse_path(path)).is_false()) continue;
      problem.culprit = kube::ValuesPath{path};
      problem.what += fmt::format(", as {} has {}: false", kube::id_of(each.object), path);
      return problem;
    }
    if (problem.component.empty() && matches_any(link["suppliers"], each.component)) problem.component = each.component;
  }
  return problem;
}

void add_gpu_pod(cluster::SchedulingRequest& request, const operators::Effects& effects) {
  const auto machine = std::find_if(effects.machines.begin(), effects.machines.end(), has_gpus);
  if (machine == effects.machines.end() || first_broken_link(effects.machines).exists()) return;
  const auto add_trial_pod = [&](const Value& object) {
    request.trial_pods.push_back(cluster::Workload::from(object, "default", std::string(gpu_pod_component)));
  };
  if (has(machine->software, "device-plugin"))
    return add_trial_pod(whole_node_pods(node_of(*machine).gpus().or_else(machine->hardware["gpu"]["count"].text())));

  add_trial_pod(gpu_pod_objects()["pod"]);
  // A claim keeps its devices, so that of another node must be another object.
  request.set.support.push_back(
      yaml::set_path(gpu_pod_objects()["claim"], {"metadata", "labels", "node"}, machine->name()));
  for (const operators::Made& made : effects.made) {
    if (made.object["spec"]["nodeName"].text() == machine->name() && cluster::is_about_devices(made.object))
      request.set.support.push_back(made.object);
  }
}

Value chain_of(const Stack& stack, const operators::Effects& effects, const operators::Placements& placements,
               bool gpu_pod_was_placed) {
  const auto step = [](const Value& name, const std::string& cause, bool held) {
    return Value::map({{"name", name}, {"cause", cause}, {"held", Value::boolean(held)}});
  };
  const bool offers_gpus = !first_broken_link(effects.machines).exists();
  Values steps;
  for (const Value& link : chain_facts()["links"].items()) {
    const bool held = link_holds(link, effects.machines);
    if (!held && offers_gpus) continue;  // The GPUs came another way.
    steps.push_back(step(link["name"], cause_of(link, stack, effects, placements, held), held));
  }
  steps.push_back(step("GPU pod placed", "the scheduler", offers_gpus && gpu_pod_was_placed));
  return Value::list(std::move(steps));
}

}  // namespace aicr::kwok
