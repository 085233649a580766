#include "simulators/kwok/live_faults.h"

#include <algorithm>

#include "harness/support/base/wording.h"
#include "harness/support/yaml/reader.h"
#include "harness/support/yaml/writer.h"
#include "harness/verdict/codes/codes.h"
#include "simulators/kwok/bring_up.h"

namespace aicr::kwok {
namespace {

using kube::ObjectFinding;
using kube::ObjectFindings;
using process::Clock;
using sandbox::PodReport;

// A controller that is at work asks for something new more often than this.
constexpr std::chrono::milliseconds quiet_period(1500);
constexpr int most_restarts = 8;

const Value& signs() {
  static const Value content = yaml::read_builtin("simulators/kwok/data/failure-signs.yaml");
  return content;
}

bool has_rolled_out(const Value& workload) {
  const Value& status = workload["status"];
  if (status["observedGeneration"].as_integer() < workload["metadata"]["generation"].as_integer()) return false;
  if (workload["kind"].text() == "DaemonSet") return status["numberReady"] == status["desiredNumberScheduled"];
  const std::int64_t wanted = workload["spec"]["replicas"].as_integer();
  const auto is_as_wanted = [&](const char* count) { return status[count].as_integer() == wanted; };
  return is_as_wanted("replicas") && is_as_wanted("readyReplicas") && is_as_wanted("updatedReplicas");
}

bool is_in_crash_loop(const PodReport& pod) {
  return !pod.is_gone && !pod.has_succeeded && pod.exits > 1 &&
         (!pod.is_ready || Clock::now() - pod.changed < quiet_period * 2);
}

// One judged component, as the cluster shows it now.
class ComponentWatch {
 public:
  ComponentWatch(LiveCluster& cluster, const LiveStack& live, const LiveComponent& component,
                 const ObjectFindings& stopped)
      : cluster_(cluster), live_(live), component_(component) {
    for (const ObjectFinding& each : stopped) {
      if (has(component.installs, each.component)) stopped_.push_back(each);
    }
  }

  const std::string& name() const { return component_.name; }
  Clock::duration quiet_time() const {
    return cluster_.quiet_time([&](const PodReport& pod) { return is_own(pod); });
  }

  bool has_crash_loop() const { return std::ranges::any_of(own_pods(), is_in_crash_loop); }

  // What keeps it from counting as settled. With a release stopped, nothing is waited for but a crash to repeat.
  ObjectFindings outstanding() const {
    ObjectFindings found;
    const std::vector<PodReport> pods = own_pods();
    for (const PodReport& pod : pods) add_fault_of(pod, pods, found);
    if (found.empty()) add_faults_of_workloads(pods, found);
    add_faults_of_resources(pods, found);
    return found;
  }

  ObjectFindings restless() const {
    ObjectFindings found;
    for (const PodReport& pod : own_pods()) {
      const auto is_it = [&](const PodReport& each) { return each.log == pod.log; };
      if (pod.is_gone || cluster_.quiet_time(is_it) > quiet_period || cluster_.last_change_by(pod).empty()) continue;
      found.push_back(fault_of(pod, "controller-unsettled", "still changes " + cluster_.last_change_by(pod)));
    }
    return found;
  }

  // A controller goes through all its objects when it starts, which spares the wait for its timer.
  bool restart_slow_controllers() const {
    const auto is_slow = [](const operators::Model* model) {
      return model->document["live"]["hasSlowTimer"].is_true();
    };
    if (std::ranges::none_of(component_.models, is_slow)) return false;
    for (const PodReport& pod : own_pods()) {
      if (pod.is_ready && !pod.is_gone) cluster_.api().must("DELETE", cluster_.api().path_of(pod.pod));
    }
    return true;
  }

  const ObjectFindings& stopped() const { return stopped_; }

 private:
  bool is_own(const PodReport& pod) const { return live_.plan.owner_of(pod.pod, pod.workload) == &component_; }

  std::vector<PodReport> own_pods() const {
    std::vector<PodReport> pods = cluster_.runner().reports();
    std::erase_if(pods, [&](const PodReport& pod) { return !is_own(pod); });
    for (const PodReport& pod : pods) {
      if (!pod.gaps.empty()) throw Error(Error::Kind::could_not_run, pod.gaps);
    }
    return pods;
  }

  ObjectFinding fault_of(const PodReport& pod, Code code, const std::string& what) const {
    ObjectFinding fault{.code = code,
                        .component = component_.name,
                        .object = pod.workload,
                        .what = pod.waits_for.empty() ? fmt::format("{}; its log ends: {}", what, pod.last_words())
                                                      : "never starts, since it waits for " + pod.waits_for};
    if (pod.unreachable.empty()) return fault;
    fault.code = "not-examined";
    fault.what =
        fmt::format("cannot be judged, since nothing here serves {}. It {}", some_of(pod.unreachable), fault.what);
    fault.advice = "leave it out of `live.runs` in its model";
    return fault;
  }

  void add_fault_of(const PodReport& pod, const std::vector<PodReport>& all, ObjectFindings& found) const {
    const auto is_sibling = [&](const PodReport& other) { return other.workload == pod.workload; };
    const auto is_told = [&](const ObjectFinding& each) { return each.object == pod.workload; };
    if (std::ranges::any_of(found, is_told)) return;
    if (pod.workload.starts_with("Job ")) {
      const PodReport& last = *std::ranges::find_if(all.rbegin(), all.rend(), is_sibling);
      // A hook that is done may be deleted before its pod's end is seen.
      if (last.has_succeeded || (last.is_gone && last.exits == 0 && stopped_.empty())) return;
      return found.push_back(fault_of(
          last, "hook-failed", last.exits > 0 ? fmt::format("fails with status {}", last.exit_status) : "never ends"));
    }
    const auto leads = [&](const PodReport& other) {
      return is_sibling(other) && !other.is_gone && !cluster_.waits_for_lease(other);
    };
    if (pod.is_gone) return;
    if (is_in_crash_loop(pod)) {
      found.push_back(
          fault_of(pod, "controller-exits", fmt::format("exits with status {}, again and again", pod.exit_status)));
    } else if (!pod.is_ready) {
      found.push_back(fault_of(pod, "controller-unsettled", "never becomes ready"));
    } else if (std::ranges::none_of(all, leads)) {
      found.push_back(fault_of(pod, "controller-unsettled", "never gets its lease"));
    }
  }

  void add_faults_of_workloads(const std::vector<PodReport>& pods, ObjectFindings& found) const {
    if (!stopped_.empty()) return;
    Values workloads = cluster_.made_by(component_.name);
    for (const Value& controller : component_.controllers) workloads.push_back(cluster_.get(controller));
    for (const Value& workload : workloads) {
      if (!kube::Object(workload).is_lasting_workload() || has_rolled_out(workload)) continue;
      std::string reason;
      for (const Value& condition : workload["status"]["conditions"].items()) {
        if (condition["type"].text() == "ReplicaFailure") reason = ": " + condition["message"].text();
      }
      for (const auto& [path, pod] : cluster_.runner().pods()) {
        if (pod.workload == kube::id_of(workload) && !pod.unschedulable.empty())
          reason = ": " + cluster::brief_reason(pod.unschedulable);
      }
      found.push_back({.code = "controller-unsettled",
                       .component = component_.name,
                       .object = kube::id_of(workload),
                       .what = "never gets its pods" + reason});
    }
    const auto is_controller = [](const PodReport& pod) { return !pod.is_gone && !pod.workload.starts_with("Job "); };
    if (found.empty() && !component_.controllers.empty() && std::ranges::none_of(pods, is_controller))
      found.push_back({.code = "controller-unsettled",
                       .component = component_.name,
                       .object = kube::id_of(component_.controllers.front()),
                       .what = "never gets a pod"});
  }

  void add_faults_of_resources(const std::vector<PodReport>& pods, ObjectFindings& found) const {
    const operators::Effects& expected = expected_effects(live_.stack);
    const bool controllers_are_up = found.empty() && stopped_.empty();
    for (const operators::ReleaseObject& each : live_.stack.content.objects) {
      const std::string id = kube::id_of(each.object);
      if (!component_.serves(each.object) || component_.controllers.empty()) continue;
      const auto acting = expected.operators.find(id);
      if (acting != expected.operators.end() && !live_.plan.runs(acting->second)) continue;
      const Value resource = cluster_.get(each.object);
      if (!resource.exists()) continue;

      ObjectFinding fault{.code = "resource-failed", .component = each.component, .object = id};
      const Value& status = resource["status"];
      const Value wanted = expected.statuses.contains(id) ? expected.statuses.at(id) : Value();
      if (const std::string failure = failure_in(status); !failure.empty()) {
        fault.what = "says that it failed: " + failure;
      } else if (const std::string departure = departure_from(wanted, status, "status");
                 departure.empty() || !controllers_are_up) {
        continue;
      } else if (status.size() > 0) {
        fault.code = "model-differs";
        fault.what = "differs from its model: " + departure;
      } else {
        const auto acts = [&](const PodReport& pod) {
          return acting != expected.operators.end() && pod.workload == acting->second;
        };
        const auto pod = std::ranges::find_if(pods.rbegin(), pods.rend(), acts);
        fault = fault_of(pod == pods.rend() ? pods.back() : *pod, "controller-unsettled", "never answers " + id);
      }
      found.push_back(std::move(fault));
    }
  }

  LiveCluster& cluster_;
  const LiveStack& live_;
  const LiveComponent& component_;
  ObjectFindings stopped_;
};

// With the object as the bundle has it.
ObjectFinding refusal_in(const LiveStack& live, const cluster::AuditedRequest& request) {
  const std::string& name = request.object["name"].text();
  ObjectFinding fault = cluster::refusal_of(request);
  for (const operators::ReleaseObject& each : live.stack.content.objects) {
    const kube::Object object(each.object);
    const bool is_of_kind = request.resource().starts_with(without_suffix(lower(object.kind()), "y"));
    const bool is_beside = object["metadata"]["namespace"].text() == request.object["namespace"].text();
    // Flux puts the namespace before a release's name, and so before many an object's.
    if (!is_of_kind || !is_beside || !name.ends_with(object.name())) continue;
    fault.component = each.component;
    fault.object = object.id();
    if (name == object.name()) break;
  }
  return fault;
}

}  // namespace

std::string failure_in(const Value& status) {
  std::string longest;  // Several conditions may say it, and only one why.
  for (const Value& condition : status["conditions"].items()) {
    const std::string& state = condition["status"].text();
    if (!matches_any(signs()["conditions"][state], condition["type"].text())) continue;
    const std::string why = on_one_line(condition["message"].or_absent().or_else(condition["reason"]).text());
    const std::string said =
        fmt::format("{} is {}{}", condition["type"].text(), state, why.empty() ? "" : " (" + why + ")");
    if (said.size() > longest.size()) longest = said;
  }
  if (!longest.empty()) return longest;
  for (const std::string& field : signs()["fields"].item_texts()) {
    if (matches_any(signs()["words"], lower(status[field].text())))
      return fmt::format("its {} is {}", field, status[field].text());
  }
  return "";
}

std::string departure_from(const Value& expected, const Value& real, const std::string& path) {
  for (const Entry& entry : expected.entries()) {
    if (std::string found = departure_from(entry.value, real[entry.key], path + "." + entry.key); !found.empty())
      return found;
  }
  for (const Value& item : expected.items()) {
    const auto has_it = [&](const Value& each) { return departure_from(item, each, path).empty(); };
    if (std::ranges::none_of(real.items(), has_it)) return fmt::format("{} lacks {}", path, yaml::to_inline(item));
  }
  // Kubernetes leaves out what is false or zero.
  if (!expected.is_scalar() || expected.text() == real.text() || (!real.exists() && !expression::is_set(expected)))
    return "";
  return fmt::format("{} is {}, not {}", path, real.exists() ? real.text() : "absent", expected.text());
}

bool is_error(const ObjectFinding& fault) {
  return !fault.is_minor && codes::severity_of(fault.code) == Severity::error;
}

LiveFaults settle(LiveCluster& cluster, const LiveStack& live, const ObjectFindings& stopped) {
  std::list<ComponentWatch> watches;
  for (const LiveComponent* component : live.judged) watches.emplace_back(cluster, live, *component, stopped);
  Clock::time_point start = Clock::now();
  int restarts_left = cluster.is_being_changed() ? most_restarts : 0;
  LiveFaults faults;
  // One that is done may be given more by another, so none is judged before all are done.
  for (bool all_are_done = false; !all_are_done;) {
    process::pause_for(std::chrono::milliseconds(100));
    cluster.catch_up();
    const bool is_late = Clock::now() - start > live.patience();
    const auto quiet_time = [&](const ComponentWatch& each) -> Clock::duration {
      // What a crash sets off is no progress.
      if (each.has_crash_loop()) return Clock::now() - start;
      return std::min(each.quiet_time(), Clock::now() - start + quiet_period / 2);
    };
    const auto is_busy = [&](const ComponentWatch& each) { return quiet_time(each) < quiet_period; };
    if (!is_late && std::ranges::any_of(watches, is_busy)) continue;

    all_are_done = true;
    for (const ComponentWatch& each : watches) {
      ObjectFindings& own = faults[each.name()] = each.outstanding();
      if (is_late && own.empty()) own = each.restless();
      // Helm has already waited for a release that stopped.
      if (own.empty() || is_late || !each.stopped().empty() || quiet_time(each) > live.patience() / 3) continue;
      all_are_done = false;
      const bool waits_for_itself = own.front().code == "resource-failed";
      if (waits_for_itself && restarts_left > 0 && each.restart_slow_controllers()) {
        --restarts_left;
        start = Clock::now();
      }
    }
    if (!all_are_done) process::pause_for(std::chrono::milliseconds(400));
  }
  for (const ComponentWatch& each : watches) append(faults[each.name()], each.stopped());
  return faults;
}

void add_turned_away(LiveCluster& cluster, const LiveStack& live, LiveFaults& faults) {
  cluster.catch_up();
  const std::vector<PodReport> pods = cluster.runner().reports();
  const auto review = [&](const Value& question) {
    return cluster.api().must("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", question).json();
  };
  for (const cluster::AuditedRequest& request : cluster.turned_away()) {
    const auto pod = std::ranges::find(pods, request.pod_uid, [](const PodReport& each) { return uid_of(each.pod); });
    const LiveComponent* sender = pod == pods.end() ? nullptr : live.plan.owner_of(pod->pod, pod->workload);
    if (request.is_refused_by_webhook()) {
      ObjectFinding fault = refusal_in(live, request);
      if (fault.component.empty() && sender != nullptr) fault.component = sender->name;
      for (const LiveComponent* each : live.judged) {
        if (has(each->installs, fault.component)) faults[each->name].push_back(fault);
      }
      continue;
    }
    if (sender == nullptr || !faults.contains(sender->name)) continue;
    ObjectFindings& own = faults[sender->name];
    const bool has_failed = std::ranges::find(own, pod->workload, &ObjectFinding::object) != own.end();
    cluster::add_denial(request, {sender->name, pod->workload, pod->is_gone, has_failed}, review, own);
  }
}

}  // namespace aicr::kwok
