#include "harness/kube/cluster/session.h"

#include <algorithm>

#include "harness/support/base/wording.h"
#include "harness/support/process/interrupt.h"
#include "harness/support/process/process.h"

namespace aicr::cluster {
namespace {

using process::Clock;
using std::chrono::milliseconds;

// The scheduler tries a pod again a second after the cluster changes; one that is still stuck after that stays so.
constexpr milliseconds retry_period(1500);
// Controllers are quicker than this, so pods still missing by then may have been refused.
constexpr milliseconds creation_period(700);
constexpr const char* at_once = "?gracePeriodSeconds=0&propagationPolicy=Background";
constexpr const char* generation_label = "aicr-harness/generation";

Value named_object(const char* api_version, const char* kind, const std::string& name, const Value& space = {}) {
  return Value::map(
      {{"apiVersion", api_version}, {"kind", kind}, {"metadata", Value::map({{"name", name}, {"namespace", space}})}});
}

Workload canary_pod(const std::string& name, const Value& selector) {
  const Value container = Value::map({{"name", "main"}, {"image", "registry.k8s.io/pause:3.10"}});
  const Value spec = Value::map({{"containers", Value::list({container})},
                                 {"nodeSelector", selector},
                                 {"tolerations", Value::list({Value::map({{"operator", "Exists"}})})}});
  return Workload::from(named_object("v1", "Pod", name).with("spec", spec), "default", "");
}

// What turns `from` into `to`.
Value merge_patch(const Value& from, const Value& to) {
  if (!from.is_map() || !to.is_map()) return to.or_else(Value::null());
  Entries changes;
  for (const Entry& entry : from.entries()) {
    if (!to[entry.key].exists()) changes.push_back({entry.key, Value::null()});
  }
  for (const Entry& entry : to.entries()) {
    if (from[entry.key] != entry.value) changes.push_back({entry.key, merge_patch(from[entry.key], entry.value)});
  }
  return Value::map(std::move(changes));
}

std::size_t count_bound(const Outcome& outcome) {
  return static_cast<std::size_t>(
      std::count_if(outcome.pods.begin(), outcome.pods.end(), [](const Pod& pod) { return !pod.node.empty(); }));
}

bool is_stuck(const Outcome& outcome) {
  return count_bound(outcome) < outcome.pods.size() &&
         std::all_of(outcome.pods.begin(), outcome.pods.end(),
                     [](const Pod& pod) { return !pod.node.empty() || !pod.unschedulable.empty(); });
}

}  // namespace

Session::Session(const Endpoint& endpoint, std::function<void()> require_alive, std::chrono::seconds patience)
    : api_(endpoint), pods_(endpoint), require_alive_(std::move(require_alive)), patience_(patience) {
  ensure_namespace(kube::namespace_object("default"));
}

// In place where it exists, since pods may be bound to it.
void Session::put_node(const Node& node, const Value& old) {
  if (!old.exists()) {
    const Reply reply = api_.create(node.object);
    if (reply.status == 400 || reply.status == 422) {
      fail("bad-profile", node.object.where(),
           fmt::format("the API server refuses this profile's node: {}; correct the profile", reply.message()));
    }
    if (!reply.ok()) cluster_fault(fmt::format("the node {} cannot be made: {}", node.name(), reply.message()));
    return;
  }
  const std::string path = "/api/v1/nodes/" + node.name();
  const Value patch = merge_patch(old, node.object);
  if (old.without("status") != node.object.without("status")) api_.must("PATCH", path, patch.without("status"));
  if (old["status"] != node.object["status"]) api_.must("PATCH", path + "/status", patch.without("spec"));
}

void Session::set_nodes(const Nodes& nodes) {
  std::map<std::string, Value> old;
  for (const Node& node : nodes_) old[node.name()] = node.object;
  bool has_changed = false;
  for (const Node& node : nodes) {
    const Value before = old[node.name()];
    old.erase(node.name());
    if (before == node.object) continue;
    put_node(node, before);
    has_changed = true;
  }
  if (!has_changed && old.empty()) return;
  for (const auto& gone : old) api_.must("DELETE", "/api/v1/nodes/" + gone.first);
  nodes_ = nodes;
  // The scheduler hears of nodes in order, so once it binds a pod by this last label it knows all of the above.
  const Value label = Value::map({{generation_label, std::to_string(++serial_)}});
  api_.must("PATCH", "/api/v1/nodes/" + nodes.front().name(),
            Value::map({{"metadata", Value::map({{"labels", label}})}}));
  const Workload canary = canary_pod(fmt::format("canary-{}", serial_), label);
  add_workload(canary);
  wait_until("the scheduler to see the nodes", patience_,
             [&] { return count_bound(observe({canary}).at(canary.id())) == 1; });
  remove(canary.id());
}

// Namespaces are never deleted, since that takes seconds; their labels are set back instead.
void Session::ensure_namespace(const Value& object) {
  const std::string& name = object["metadata"]["name"].text();
  const auto known = namespaces_.find(name);
  if (known != namespaces_.end() && known->second == object) return;
  if (const Reply reply = api_.create(object); !reply.ok() && reply.status != 409)
    return;  // Its workloads will be refused.
  Value labels = object["metadata"]["labels"].or_else(Value::map({}));
  if (known != namespaces_.end()) {
    for (const Entry& label : known->second["metadata"]["labels"].entries())
      labels = labels.with(label.key, labels[label.key].or_else(Value::null()));
  }
  if (labels.size() > 0)
    api_.send("PATCH", api_.path_of(object), Value::map({{"metadata", Value::map({{"labels", labels}})}}));
  api_.create(named_object("v1", "ServiceAccount", "default", name));
  namespaces_[name] = object;
}

void Session::set_support(const WorkloadSet& set) {
  std::map<std::string, Value> namespaces;
  std::map<std::string, Value> wanted;
  const auto need_namespace = [&](const Value& object) {
    if (const Value& space = object["metadata"]["namespace"]; space.exists())
      namespaces.try_emplace(space.text(), kube::namespace_object(space.text()));
  };
  for (const Workload& workload : set.workloads) need_namespace(workload.object);
  for (const Value& object : set.support) {
    need_namespace(object);
    if (object["kind"].text() == "Namespace") {
      namespaces[object["metadata"]["name"].text()] = object;
    } else {
      wanted[kube::id_of(object)] = object;
    }
  }
  for (const auto& named : namespaces) ensure_namespace(named.second);
  std::erase_if(support_, [&](const auto& named) {
    const bool stays = wanted.contains(named.first) && wanted.at(named.first) == named.second;
    if (stays) return false;
    // No controller runs that would release a claim.
    if (named.second["kind"].text() == "ResourceClaim")
      api_.send("PATCH", api_.path_of(named.second),
                Value::map({{"metadata", Value::map({{"finalizers", Value::null()}})}}));
    api_.must("DELETE", api_.path_of(named.second));
    return true;
  });
  for (const auto& named : wanted) {
    const Value& object = named.second;
    // One that is refused, or is the cluster's own, is not ours to delete; pods that need it tell the rest.
    if (support_.contains(named.first) || !api_.create(object).ok()) continue;
    support_.insert(named);
    if (object["kind"].text() != "ResourceQuota") continue;
    wait_until("a quota to be counted", patience_,
               [&] { return api_.must("GET", api_.path_of(object)).json()["status"]["used"].exists(); });
  }
}

Value Session::reuse_key_of(const Workload& workload) const {
  const Value& spec = workload.pod_spec();
  const auto space = namespaces_.find(workload.target_namespace());
  Values support;
  for (const auto& named : support_) support.push_back(named.second);
  Values parts = admitting_objects(workload, support);
  append(parts, {workload.object, space == namespaces_.end() ? Value() : space->second});
  for (const Node& node : nodes_) {
    if (allows(spec, node)) parts.push_back(node.object.without("spec"));
  }
  // A pod that must be near others depends on the whole set, and so never stays.
  if (spec["affinity"]["podAffinity"].size() > 0) parts.push_back(Value::count(serial_));
  return Value::list(std::move(parts));
}

void Session::set_workloads(const WorkloadSet& set) {
  set_support(set);
  std::map<std::string, const Workload*> wanted;
  for (const Workload& workload : set.workloads) wanted[workload.id()] = &workload;
  Strings leaving;
  for (const auto& [id, live] : live_) {
    if (live.is_adopted) continue;
    if (!wanted.contains(id) || reuse_key_of(*wanted[id]) != live.reuse_key) leaving.push_back(id);
  }
  for (const std::string& id : leaving) remove(id);
  if (!leaving.empty()) observe({});
  for (const auto& [id, workload] : wanted) {
    if (!live_.contains(id)) add_workload(*workload);
  }
}

void Session::add_workload(const Workload& workload) {
  if (!namespaces_.contains(workload.target_namespace()))
    ensure_namespace(kube::namespace_object(workload.target_namespace()));
  Live live{workload, reuse_key_of(workload), std::to_string(++serial_), ""};
  yaml::Path label = workload.template_path();
  append(label, {"metadata", "labels", std::string(serial_label)});
  const Value object = yaml::set_path(workload.object, label, live.serial);
  Reply reply = api_.create(object);
  // Admission hears of a new account or class a moment after it is made.
  for (const auto until = Clock::now() + creation_period; reply.status == 403 && Clock::now() < until;) {
    pods_.snapshot(milliseconds(50));
    reply = api_.create(object);
  }
  if (!reply.ok()) live.refusal = reply.message();
  live_[workload.id()] = std::move(live);
}

void Session::adopt_workloads(const std::vector<Workload>& workloads) {
  for (const Workload& workload : workloads)
    live_[workload.id()] = {.workload = workload, .reuse_key = {}, .serial = "", .refusal = "", .is_adopted = true};
  pods_.catch_up();
}

void Session::remove(const std::string& id) {
  const Live live = live_.extract(id).mapped();
  const Value& object = live.workload.object;
  if (api_.collection_of(object).empty()) return;
  api_.send("DELETE", api_.path_of(object) + at_once);
  if (live.workload.kind() == "Pod") return;
  // No garbage collector runs, and the history of a DaemonSet or StatefulSet does no harm.
  const std::string own = fmt::format("{}&labelSelector={}%3D{}", at_once, serial_label, live.serial);
  const Value& space = object["metadata"]["namespace"];
  if (live.workload.kind() == "Deployment")
    api_.must("DELETE", api_.collection_of(named_object("apps/v1", "ReplicaSet", "", space)) + own);
  api_.remove_all(api_.collection_of(named_object("v1", "Pod", "", space)) + own);
}

const Session::Live* Session::owner_of(const Pod& pod) const {
  const auto found = live_.find(pod.workload);
  return found != live_.end() && found->second.serial == pod.serial ? &found->second : nullptr;
}

// A controller may make one more pod, or ReplicaSet, before it hears that its workload is gone.
bool Session::remove_strays(const Pods& pods) {
  bool any = false;
  for (const auto& [path, pod] : pods) {
    if (pod.serial.empty() || owner_of(pod) != nullptr) continue;
    any = true;
    if (pod.leaving) continue;
    if (pod.workload.starts_with("Deployment")) {
      const std::string space = split(path, '/').at(4);
      api_.must("DELETE", fmt::format("/apis/apps/v1/namespaces/{}/replicasets{}&labelSelector={}%3D{}", space, at_once,
                                      serial_label, pod.serial));
    }
    api_.must("DELETE", path + at_once);
  }
  return any;
}

// A controller whose pod is refused only tries again later, so the same pod is put to admission here.
void Session::ask_admission(const Workload& workload) {
  const Reply reply = api_.create(workload.sample_pod(), "?dryRun=All");
  if (!reply.ok())
    live_.at(workload.id()).refusal = without_prefix(reply.message(), "pods \"aicr-harness-sample\" is forbidden: ");
}

bool Session::has_settled(const Workload& workload, std::size_t expected, Clock::duration quiet, Outcome& outcome) {
  const std::string& refusal = live_.at(workload.id()).refusal;
  const bool short_of_pods = count_bound(outcome) < expected;
  if (short_of_pods && refusal.empty() && count_bound(outcome) == outcome.pods.size() && quiet > creation_period)
    ask_admission(workload);
  outcome.refusal = refusal;
  return !short_of_pods || !refusal.empty() || (is_stuck(outcome) && quiet > retry_period);
}

Observation Session::observe(const std::vector<Workload>& workloads, const std::function<void()>& meanwhile) {
  std::vector<std::size_t> expected;
  for (const Workload& workload : workloads) expected.push_back(expected_pods(workload, nodes_));
  Clock::time_point progressed = Clock::now();
  std::pair<std::size_t, std::size_t> progress;
  milliseconds pause(0);
  while (true) {
    const Pods pods = pods_.snapshot(std::exchange(pause, milliseconds(100)));
    process::throw_if_interrupted();
    require_alive_();
    if (meanwhile) meanwhile();
    Observation observation;
    std::size_t bound = 0;
    for (const auto& [path, pod] : pods) {
      bound += pod.node.empty() ? 0U : 1U;
      if (!pod.leaving && owner_of(pod) != nullptr) observation[pod.workload].pods.push_back(pod);
    }
    if (std::exchange(progress, {pods.size(), bound}) != std::pair(pods.size(), bound)) progressed = Clock::now();
    const auto quiet = Clock::now() - progressed;

    Strings unsettled;
    if (remove_strays(pods)) unsettled.emplace_back("old pods to go");
    for (std::size_t i = 0; i < workloads.size(); ++i) {
      if (!has_settled(workloads[i], expected[i], quiet, observation[workloads[i].id()]))
        unsettled.push_back(workloads[i].id());
    }
    if (unsettled.empty()) return observation;
    if (quiet > patience_)
      cluster_fault(fmt::format("nothing moved for {} s while waiting for {}", patience_.count(), some_of(unsettled)));
    // A large cluster changes all the time; look less often than its snapshot is cheap.
    if (pods.size() > 500) std::this_thread::sleep_for(milliseconds(pods.size() / 20));
  }
}

Observation Session::place(const SchedulingRequest& request) {
  // What leaves goes first, or its controllers would make pods for the new nodes.
  Strings leaving;
  for (const auto& named : live_) {
    const auto is_it = [&](const Workload& workload) { return workload.object == named.second.workload.object; };
    if (!named.second.is_adopted && std::none_of(request.set.workloads.begin(), request.set.workloads.end(), is_it))
      leaving.push_back(named.first);
  }
  for (const std::string& id : leaving) remove(id);
  if (!leaving.empty()) observe({});
  set_nodes(request.nodes);
  set_workloads(request.set);
  Observation observation = observe(request.set.workloads);
  for (const Workload& trial_pod : request.trial_pods) {
    add_workload(trial_pod);
    observation.merge(observe({trial_pod}));
    remove(trial_pod.id());
    observe({});
  }
  return observation;
}

}  // namespace aicr::cluster
