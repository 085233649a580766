#include "harness/kube/health/live.h"

#include <fmt/format.h>

#include <algorithm>

namespace aicr::health {
namespace {

constexpr std::size_t most_named_pods = 8;

// Kubernetes leaves most counters out when they are zero, so that comparing one with 0 fails on a healthy object.
Value unless_zero(std::size_t number) { return number == 0 ? Value() : Value::count(number); }

Value condition(const char* type, bool holds) {
  return Value::map({{"type", type}, {"status", holds ? "True" : "False"}});
}

Value workload_status(const std::string& kind, PodCounts pods, std::size_t wanted) {
  const std::size_t all = pods.running + pods.pending + pods.unready;
  const std::size_t lacking = std::max(all, wanted) - pods.running;
  const Entry generation{"observedGeneration", Value::count(1)};
  if (kind == "Deployment") {
    return Value::map(
        {generation,
         {"replicas", unless_zero(all)},
         {"updatedReplicas", unless_zero(all)},
         {"readyReplicas", unless_zero(pods.running)},
         {"availableReplicas", unless_zero(pods.running)},
         {"unavailableReplicas", unless_zero(lacking)},
         {"conditions", Value::list({condition("Available", lacking == 0), condition("Progressing", true)})}});
  }
  if (kind == "DaemonSet") {
    return Value::map({generation,
                       {"desiredNumberScheduled", Value::count(all)},
                       {"currentNumberScheduled", Value::count(all)},
                       {"numberMisscheduled", Value::count(0)},
                       {"numberReady", Value::count(pods.running)},
                       {"updatedNumberScheduled", unless_zero(all)},
                       {"numberAvailable", unless_zero(pods.running)},
                       {"numberUnavailable", unless_zero(lacking)}});
  }
  if (kind == "ReplicaSet") {
    return Value::map({generation,
                       {"replicas", Value::count(all)},
                       {"fullyLabeledReplicas", unless_zero(all)},
                       {"readyReplicas", unless_zero(pods.running)},
                       {"availableReplicas", unless_zero(pods.running)}});
  }
  if (kind == "StatefulSet") {
    return Value::map({generation,
                       {"replicas", Value::count(all)},
                       {"availableReplicas", Value::count(pods.running)},
                       {"collisionCount", Value::count(0)},
                       {"currentRevision", "first"},
                       {"updateRevision", "first"},
                       {"currentReplicas", unless_zero(all)},
                       {"updatedReplicas", unless_zero(all)},
                       {"readyReplicas", unless_zero(pods.running)}});
  }
  if (pods.pending > 0) return Value::map({{"active", Value::count(pods.pending)}, {"ready", Value::count(0)}});
  return Value::map(
      {{"succeeded", unless_zero(pods.running)},
       {"ready", Value::count(0)},
       {"conditions", Value::list({condition("SuccessCriteriaMet", true), condition("Complete", true)})}});
}

Value container_statuses(const Value& containers, bool have_ended, bool are_ready = true) {
  static const Value running = Value::map({{"running", Value::map({})}});
  static const Value ended =
      Value::map({{"terminated", Value::map({{"exitCode", Value::count(0)}, {"reason", "Completed"}})}});
  Values statuses;
  for (const Value& container : containers.items()) {
    statuses.push_back(Value::map({{"name", container["name"]},
                                   {"image", container["image"]},
                                   {"ready", Value::boolean(are_ready)},
                                   {"started", Value::boolean(!have_ended)},
                                   {"restartCount", Value::count(0)},
                                   {"state", have_ended ? ended : running},
                                   {"lastState", Value::map({})}}));
  }
  return Value::list(std::move(statuses)).or_absent();
}

Value pod_status(const Value& spec, bool is_placed, bool has_ended) {
  if (!is_placed)
    return Value::map({{"phase", "Pending"}, {"conditions", Value::list({condition("PodScheduled", false)})}});
  return Value::map({{"phase", has_ended ? "Succeeded" : "Running"},
                     {"conditions", facts()["readyConditions"]},
                     {"containerStatuses", container_statuses(spec["containers"], has_ended)},
                     {"initContainerStatuses", container_statuses(spec["initContainers"], true)}});
}

Value unready_pod_status(const Value& spec) {
  return pod_status(spec, true, false)
      .with("conditions", facts()["unreadyConditions"])
      .with("containerStatuses", container_statuses(spec["containers"], false, false));
}

bool is_within(const Value& root, const Value& node) {
  if (root.same_node(node)) return true;
  return std::any_of(root.items().begin(), root.items().end(), [&](const Value& v) { return is_within(v, node); }) ||
         std::any_of(root.entries().begin(), root.entries().end(),
                     [&](const Entry& entry) { return is_within(entry.value, node); });
}

Certainty certainty_about_absent(const Value& live, bool by_operator, const Value& holder, std::string_view key) {
  const Value& metadata = live["metadata"];
  bool is_certain = false;
  if (holder.same_node(metadata)) {
    is_certain = key == "namespace" || key == "deletionTimestamp";
  } else if (holder.same_node(metadata["labels"])) {
    is_certain = !by_operator && !is_listed("unsimulatedLabels", key);
  } else if (holder.same_node(live)) {
    is_certain = has_known_status(kube::Object(live));
  } else if (is_within(live["status"], holder)) {
    is_certain = has_known_status(kube::Object(live)) && !is_listed("unsimulatedStatus", key);
  }
  return is_certain ? Certainty::certain : Certainty::unknown;
}

}  // namespace

bool makes_pods(const kube::Object& object) { return object.is_lasting_workload() || object.runs_to_completion(); }

bool has_known_status(const kube::Object& object) {
  return makes_pods(object) || (facts()["healthyStatus"][object.kind()].exists() && object.is_built_in());
}

std::size_t wanted_pods(const kube::Object& workload, std::size_t nodes) {
  if (workload.kind() == "DaemonSet") return nodes;
  const Value& replicas = workload["spec"]["replicas"];
  return replicas.is_number() ? static_cast<std::size_t>(std::clamp(replicas.as_real(), 0.0, 1e9)) : 1;
}

Value live_object(const kube::Object& object, const std::string& space, PodCounts pods) {
  const Value metadata = object["metadata"]
                             .with("namespace", Value(space).or_absent())
                             .with("generation", Value::count(1))
                             .with("labels", object["metadata"]["labels"].or_absent());
  Value live = object.document().with("metadata", metadata);
  if (!has_known_status(object)) return live;
  if (!makes_pods(object)) return live.with("status", facts()["healthyStatus"][object.kind()]);
  if (object.kind() == "Pod") return live.with("status", pod_status(object["spec"], pods.pending == 0, false));
  if (object.is_lasting_workload() && object.kind() != "DaemonSet")
    live = live.with("spec", object["spec"].with("replicas", Value::count(wanted_pods(object, 0))));
  return live.with("status", workload_status(object.kind(), pods, wanted_pods(object, 0)));
}

Values live_pods(const kube::Object& workload, const std::string& space, PodCounts pods) {
  if (workload.kind() == "Pod") return {live_object(workload, space, pods)};
  const Value& pod = workload.pod_template();
  const bool is_ordinal = workload.kind() == "StatefulSet";
  const std::size_t most = is_ordinal ? most_named_pods : 1;
  const std::size_t running = std::min(pods.running, most);
  Values made;
  for (std::size_t i = 0; i < running + std::min(pods.pending + pods.unready, most); ++i) {
    const std::string name = fmt::format("{}-{}", workload.name(), is_ordinal ? std::to_string(i) : "*");
    made.push_back(
        Value::map({{"apiVersion", "v1"},
                    {"kind", "Pod"},
                    {"metadata", pod["metadata"].with("name", name).with("namespace", space)},
                    {"spec", pod["spec"]},
                    {"status", pods.unready > 0 ? unready_pod_status(pod["spec"])
                                                : pod_status(pod["spec"], i < running, workload.kind() == "Job")}}));
  }
  return made;
}

Certainty certainty_about(const Value& live, bool by_operator, const Value& holder, std::string_view key) {
  const Value& field = holder[key];
  if (!field.exists()) return certainty_about_absent(live, by_operator, holder, key);
  if (holder.same_node(live))
    return has(facts()["rewritten"][live["kind"].text()].item_texts(), key) ? Certainty::partial : Certainty::certain;
  // A model writes only some of the conditions that the real operator does.
  const bool is_modelled_list =
      field.is_list() && !has_known_status(kube::Object(live)) && is_within(live["status"], holder);
  return is_modelled_list ? Certainty::partial : Certainty::certain;
}

}  // namespace aicr::health
