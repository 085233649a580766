#include "harness/kube/cluster/workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace aicr::cluster {
namespace {

// Annotations hold checksums and hook settings, which differ between renders and place nothing.
Value plain_metadata(const Value& metadata, const Value& space) {
  const Value name = metadata["name"].or_else(metadata["generateName"].text() + "generated");
  return Value::map({{"name", name}, {"namespace", space}, {"labels", metadata["labels"].or_absent()}});
}

Value namespace_of(const Value& object, const std::string& default_namespace) {
  return object["metadata"]["namespace"].or_absent().or_else(default_namespace);
}

}  // namespace

bool is_support_kind(std::string_view kind) {
  static const Strings kinds{"Namespace",     "ServiceAccount", "PriorityClass", "RuntimeClass",
                             "ResourceQuota", "LimitRange",     "DeviceClass"};
  return has(kinds, kind);
}

Workload Workload::from(const Value& object, const std::string& default_namespace, std::string component) {
  Workload workload{object, std::move(component), {}, object["kind"].text() == "CronJob"};
  const Value& annotations = object["metadata"]["annotations"];
  workload.hooks = kube::Object(object).hook_words();
  Value& made = workload.object;
  if (workload.scheduled)
    made = made.with("apiVersion", "batch/v1").with("kind", "Job").with("spec", object["spec"]["jobTemplate"]["spec"]);
  Value metadata = plain_metadata(object["metadata"], namespace_of(object, default_namespace));
  // A bare pod's annotations may name its gang.
  if (workload.kind() == "Pod") metadata = metadata.with("annotations", annotations);
  // A finished Job must stay to be seen.
  made =
      made.with("metadata", metadata).without("status").with("spec", made["spec"].without("ttlSecondsAfterFinished"));
  return workload;
}

bool Workload::runs_at_install() const {
  return !scheduled && (hooks.empty() || has(hooks, "pre-install") || has(hooks, "post-install"));
}

std::size_t Workload::replicas() const {
  const Value& spec = object["spec"];
  const auto number = [&](const char* key, std::int64_t fallback) {
    return spec[key].is_number() ? static_cast<std::int64_t>(spec[key].as_real()) : fallback;
  };
  if (spec["suspend"].is_true()) return 0;
  const std::int64_t count =
      kind() == "Job" ? std::min(number("parallelism", 1), number("completions", INT64_MAX)) : number("replicas", 1);
  return static_cast<std::size_t>(std::max<std::int64_t>(count, 0));
}

std::int64_t Workload::gpus() const {
  std::int64_t total = 0;
  for (const Value& container : pod_spec()["containers"].items()) {
    const Value& resources = container["resources"];
    total +=
        parse_integer(resources["limits"]["nvidia.com/gpu"].or_else(resources["requests"]["nvidia.com/gpu"]).text())
            .value_or(0);
  }
  return total;
}

Value Workload::sample_pod() const {
  Values volumes = pod_spec()["volumes"].items();
  for (const Value& claim : object["spec"]["volumeClaimTemplates"].items())
    volumes.push_back(Value::map({{"name", claim["metadata"]["name"]}, {"emptyDir", Value::map({})}}));
  const Value metadata =
      pod_template()["metadata"].with("name", "aicr-harness-sample").with("namespace", target_namespace());
  return Value::map({{"apiVersion", "v1"},
                     {"kind", "Pod"},
                     {"metadata", metadata},
                     {"spec", pod_spec().with("volumes", Value::list(std::move(volumes)))}});
}

bool has_workload(const std::vector<Workload>& workloads, const std::string& id) {
  return std::any_of(workloads.begin(), workloads.end(), [&](const Workload& each) { return each.id() == id; });
}

bool is_critical(const Workload& workload) {
  return workload.pod_spec()["priorityClassName"].text().starts_with("system-");
}

bool is_about_devices(const Value& object) { return object["apiVersion"].text().starts_with("resource.k8s.io/"); }

std::size_t expected_pods(const Workload& workload, const Nodes& nodes) {
  if (!workload.is_daemon_set()) return workload.replicas();
  return static_cast<std::size_t>(
      std::count_if(nodes.begin(), nodes.end(), [&](const Node& node) { return allows(workload.pod_spec(), node); }));
}

Values admitting_objects(const Workload& workload, const Values& support) {
  const Value& spec = workload.pod_spec();
  const std::map<std::string, Value> named{
      {"Namespace", workload.target_namespace()},
      {"ServiceAccount", spec["serviceAccountName"].or_else(spec["serviceAccount"])},
      {"PriorityClass", spec["priorityClassName"]},
      {"RuntimeClass", spec["runtimeClassName"]}};
  Values found;
  for (const Value& object : support) {
    const Value& space = object["metadata"]["namespace"];
    if (space.exists() && space.text() != workload.target_namespace()) continue;
    if (is_about_devices(object) && spec["resourceClaims"].size() == 0) continue;
    const auto name = named.find(object["kind"].text());
    if (name == named.end() || name->second == object["metadata"]["name"] || object["globalDefault"].is_true())
      found.push_back(object);
  }
  return found;
}

Value support_object(const Value& object, const std::string& default_namespace) {
  const std::string& kind = object["kind"].text();
  const bool namespaced = kind != "Namespace" && !kind.ends_with("Class");
  const Value metadata =
      plain_metadata(object["metadata"], namespaced ? namespace_of(object, default_namespace) : Value());
  // A namespace's labels set its pod security level.
  return object.with("metadata", kind == "Namespace" ? metadata : metadata.without("labels"));
}

}  // namespace aicr::cluster
