#include "simulators/nvkind/objects.h"

#include <re2/re2.h>

#include "simulators/nvkind/plan.h"

namespace aicr::nvkind {
namespace {

Value condition_of(const Value& object, std::string_view type) {
  for (const Value& condition : object["status"]["conditions"].items()) {
    if (condition["type"].text() == type) return condition;
  }
  return {};
}

Value subtype(const char* name, Entries data) {
  return Value::map({{"subtype", name}, {"data", Value::map(std::move(data))}});
}

Value measurement(const char* type, Values subtypes) {
  return Value::map({{"type", type}, {"subtypes", Value::list(std::move(subtypes))}});
}

}  // namespace

const std::string& name_in(const Value& object) { return object["metadata"]["name"].text(); }
const std::string& namespace_in(const Value& object) { return object["metadata"]["namespace"].text(); }

Strings names_in(const Values& objects) {
  Strings names;
  for (const Value& object : objects) names.push_back(name_in(object));
  return names;
}

bool is_ready(const Value& node_or_pod) { return condition_of(node_or_pod, "Ready")["status"].text() == "True"; }

Value os_id_of(const Value& node) {
  for (const Entry& known : cluster_facts()["osIds"].entries()) {
    if (node["status"]["nodeInfo"]["osImage"].text().starts_with(known.key)) return known.value;
  }
  return {};
}

Value os_version_of(const Value& node) {
  static const RE2 release(R"( (\d+\.\d+|\d+)\b)");
  std::string version;
  RE2::PartialMatch(node["status"]["nodeInfo"]["osImage"].text(), release, &version);
  return Value(version).or_absent();
}

std::int64_t allocatable_gpus(const Value& node) {
  return parse_integer(node["status"]["allocatable"][cluster_facts()["gpuResource"].text()].text()).value_or(0);
}

std::int64_t pods_wanted_by(const Value& workload) {
  return workload["spec"]["replicas"].or_else(workload["status"]["desiredNumberScheduled"]).as_integer();
}

std::string why_not_ready(const Value& workload) {
  const Value& status = workload["status"];
  if (status["observedGeneration"].as_integer() < workload["metadata"]["generation"].as_integer())
    return fmt::format("{} has not been seen by its controller", kube::id_of(workload));
  const std::int64_t ready = status["readyReplicas"].or_else(status["numberReady"]).as_integer();
  const std::int64_t current = status["updatedReplicas"].or_else(status["updatedNumberScheduled"]).as_integer();
  if (std::min(ready, current) >= pods_wanted_by(workload)) return "";
  return fmt::format("{} has {} of {} pods ready and up to date", kube::id_of(workload), std::min(ready, current),
                     pods_wanted_by(workload));
}

std::string why_not_finished(const Value& pod) {
  const std::string& phase = pod["status"]["phase"].text();
  if (phase == "Succeeded" || phase == "Failed") return "";
  Value reason = condition_of(pod, "PodScheduled")["message"];
  for (const Value& container : pod["status"]["containerStatuses"].items())
    reason = container["state"]["waiting"]["reason"].or_else(reason);
  return fmt::format("the pod {} is {}{}", name_in(pod), phase, reason.exists() ? " (" + reason.text() + ")" : "");
}

Value snapshot_of(const Value& node, const std::string& server_version) {
  const Value& info = node["status"]["nodeInfo"];
  return Value::map(
      {{"measurements",
        Value::list(
            {measurement("K8s", {subtype("server", {{"version", server_version}})}),
             measurement("OS",
                         {subtype("release", {{"ID", os_id_of(node)}, {"VERSION_ID", os_version_of(node)}}),
                          subtype("sysctl", {{"/proc/sys/kernel/osrelease", info["kernelVersion"].or_absent()}})})})}});
}

std::string version_of_workload(const Value& workload) {
  const std::string& label = workload["metadata"]["labels"]["app.kubernetes.io/version"].text();
  if (!label.empty()) return label;
  for (const Value& container : workload["spec"]["template"]["spec"]["containers"].items()) {
    const std::string_view image = container["image"].text();
    const std::string_view tagged = after_last(image.substr(0, image.find('@')), '/');
    if (contains(tagged, name_in(workload)) && contains(tagged, ":")) return std::string(after_last(tagged, ':'));
  }
  return "";
}

}  // namespace aicr::nvkind
