#include "simulators/kwok/live_cluster.h"

#include <algorithm>
#include <functional>

#include "simulators/kwok/bring_up.h"
#include "simulators/kwok/live_deployer.h"

namespace aicr::kwok {
namespace {

using process::Clock;

constexpr std::int64_t usual_patience = 60;

bool runs_operator(const LiveStack& live, const std::string& model) {
  const Strings installs = live.installs();
  return std::ranges::any_of(live.plan.components, [&](const LiveComponent& component) {
    const auto is_it = [&](const operators::Model* each) {
      return each->name == model && component.runs_operator_of(*each);
    };
    return has(installs, component.name) && std::ranges::any_of(component.models, is_it);
  });
}

// As the models leave them, but for the labels that a real operator is to set.
cluster::Nodes live_nodes(const LiveStack& live) {
  const operators::Effects& expected = expected_effects(live.stack);
  operators::Machines machines = expected.machines;
  for (std::size_t i = 0; i < machines.size(); ++i) {
    const Value& bare = live.stack.bare.machines[i].node["metadata"]["labels"];
    for (const auto& [model, keys] : expected.own_labels) {
      for (const std::string& key : runs_operator(live, model) ? keys : Strings())
        set_label(machines[i], key, bare[key]);
    }
    // Every kubelet sets this, and operators count on a node's having some.
    const yaml::Path annotation{"metadata", "annotations", "volumes.kubernetes.io/controller-managed-attach-detach"};
    machines[i].node = yaml::set_path(machines[i].node, annotation, "true");
  }
  return nodes_of(machines);
}

bool is_chatter(const std::string& resource) {
  return resource.starts_with("events") || resource.starts_with("leases.") || contains(resource, "reviews.") ||
         resource.ends_with("/token");
}

}  // namespace

Strings LiveStack::installs() const {
  Strings names;
  for (const LiveComponent* component : judged) append(names, component->installs);
  sort_unique(names);
  return names;
}

std::chrono::seconds LiveStack::patience() const {
  std::int64_t longest = 0;
  for (const std::string& name : installs()) {
    const LiveComponent* component = plan.component(name);
    for (const operators::Model* model : component == nullptr ? decltype(component->models)() : component->models)
      longest =
          std::max(longest, model->document["live"]["patience"].or_else(Value::integer(usual_patience)).as_integer());
  }
  return std::chrono::seconds(longest > 0 ? longest : usual_patience);
}

LiveCluster::LiveCluster(const LiveSettings& settings, std::vector<const LiveStack*> stacks)
    : settings_(settings),
      stacks_(std::move(stacks)),
      cluster_(settings.programs,
               {.limit_critical_pods = limits_critical_pods(stacks_.front()->stack.criteria[tree::service]),
                .is_live = true,
                .deadline = settings.deadline}),
      audit_(cluster_.plane().audit_log()),
      platform_(cluster_.plane(), *stacks_.front()->stack.models, stacks_.front()->stack.content.platform_definitions) {
  const ControlPlane& plane = cluster_.plane();
  sandbox::RunnerSettings runner{plane.endpoint(),      plane.folder(),
                                 plane.egress_socket(), settings.bwrap,
                                 *settings.images,      std::bind_front(&LiveCluster::containers_of, this)};
  if (is_gitops(settings.deployer)) {
    std::vector<const bundle::Plan*> plans;
    for (const LiveStack* each : stacks_) plans.push_back(&*each->stack.plan);
    origin_.emplace(plane.folder() / "origin", *settings.renderer, plans,
                    git_urls_of(stacks_.front()->stack, *settings.deployer));
    runner.outside = [this](const std::string& host) { return origin_->destination_of(host); };
    runner.outside_certificate = origin_->certificate();
  }
  runner_.emplace(std::move(runner));
  prepare(*stacks_.front());
}

void LiveCluster::prepare(const LiveStack& first) {
  cluster_.set_nodes(live_nodes(first));
  Values objects;
  const Strings installs = first.installs();
  std::set<std::string> installed;
  for (const LiveStack* each : stacks_) {
    for (const operators::ReleaseObject& one : each->stack.content.objects) {
      if (has(installs, one.component)) installed.insert(kube::id_of(one.object));
    }
    for (const LiveComponent* component : each->judged) append(objects, component->stand_ins);
  }
  for (const operators::Made& made : expected_effects(first.stack).made) {
    const bool is_class = has({"RuntimeClass", "PriorityClass"}, made.object["kind"].text());
    if (is_class && !runs_operator(first, made.cause.model)) objects.push_back(made.object);
  }
  // Those that the other components would bring, and into which an installed one writes.
  for (const operators::ReleaseObject& one : first.stack.content.objects) {
    const std::string& space = one.object["metadata"]["namespace"].text();
    const auto is_brought = [&](const std::string& name) { return first.stack.content.namespaces.at(name) == space; };
    if (has(installs, one.component) && !space.empty() && std::ranges::none_of(installs, is_brought) &&
        !settings_.deployer)
      objects.push_back(kube::namespace_object(space));
  }
  std::erase_if(objects, [&](const Value& object) { return !installed.insert(kube::id_of(object)).second; });
  std::erase_if(objects, [&](const Value& object) { return !api().create(object).ok(); });
  for (const Value& object : objects) {
    if (kube::Object(object).is_crd()) cluster::wait_for_kind(api(), object);
  }
}

Strings LiveCluster::containers_of(const Value& pod, const std::string& workload) const {
  Values containers;
  if (is_gitops(settings_.deployer) && is_of_deployer(pod, *settings_.deployer))
    containers = kube::Object(pod).containers();
  for (const LiveStack* each : stacks_) {
    if (const LiveComponent* owner = each->plan.owner_of(pod, workload))
      containers = containers_to_run(pod, owner->models);
  }
  Strings names;
  for (const Value& container : containers) {
    if (settings_.images->find(container["image"].text()) == nullptr) return {};
    names.push_back(container["name"].text());
  }
  return names;
}

Value LiveCluster::get(const std::string& path) {
  const cluster::Reply reply = api().send("GET", path);
  if (reply.status == 0) cluster::cluster_fault(reply.message());
  return reply.ok() ? reply.json() : Value();
}

Value LiveCluster::get(const Value& object) {
  return api().collection_of(object).empty() ? Value() : get(api().path_of(object));
}

Values LiveCluster::list(const std::string& api_version, const std::string& kind, const std::string& space) {
  const Value sample =
      Value::map({{"apiVersion", api_version}, {"kind", kind}, {"metadata", Value::map({{"namespace", space}})}});
  const std::string path = replace_all(api().collection_of(sample), "/namespaces//", "/");
  Values items = path.empty() ? Values() : get(path)["items"].items();
  for (Value& item : items) item = item.with("apiVersion", api_version).with("kind", kind);
  return items;
}

// `writers` gets the pod that has written each path.
void LiveCluster::note(const cluster::AuditedRequest& request, std::map<std::string, std::string>& writers) {
  const std::string resource = request.resource();
  const std::string path = request.path();
  turned_away_.note(request);

  PodActivity& activity = activity_[request.pod_uid];
  const bool is_new = activity.requests.insert(request.verb + path).second;
  if (is_new && !resource.starts_with("events")) activity.last = Clock::now();
  if (resource.starts_with("leases.")) {
    activity.has_read_lease = activity.has_read_lease || request.verb == "get";
    activity.has_written_lease = activity.has_written_lease || (request.is_write() && request.ok());
  }
  if (!request.is_write() || !request.ok() || request.is_dry_run || is_chatter(resource)) return;
  if (request.object["name"].exists()) {
    ObjectHistory& history = written_[path];
    if (request.status == 201 && !is_at_work_ && !contains(resource, "/")) history.creator = request.pod_uid;
  }
  if (!request.pod_uid.empty()) writers[path] = request.pod_uid;
}

void LiveCluster::catch_up() {
  cluster_.plane().require_alive();
  runner_->pods();
  std::map<std::string, std::string> writers;
  for (const cluster::AuditedRequest& request : audit_.read()) note(request, writers);
  // Many controllers write the same again at each round, which changes nothing.
  for (const auto& [path, writer] : writers) {
    const auto known = written_.find(path);
    const std::string version = known == written_.end() ? "" : get(path)["metadata"]["resourceVersion"].text();
    if (!version.empty() && std::exchange(known->second.version, version) == version) continue;
    activity_[writer].last = Clock::now();
    activity_[writer].last_change = path;
  }
}

Clock::duration LiveCluster::quiet_time(const std::function<bool(const sandbox::PodReport&)>& counts) const {
  Clock::time_point last{};
  for (const sandbox::PodReport& report : runner_->reports()) {
    if (!counts(report)) continue;
    const auto activity = activity_.find(uid_of(report.pod));
    last = std::max({last, report.changed, activity == activity_.end() ? last : activity->second.last});
  }
  return Clock::now() - last;
}

std::string LiveCluster::last_change_by(const sandbox::PodReport& pod) const {
  const auto activity = activity_.find(uid_of(pod.pod));
  return activity == activity_.end() ? "" : activity->second.last_change;
}

bool LiveCluster::waits_for_lease(const sandbox::PodReport& pod) const {
  const auto activity = activity_.find(uid_of(pod.pod));
  return activity != activity_.end() && activity->second.has_read_lease && !activity->second.has_written_lease;
}

void LiveCluster::begin_change() {
  catch_up();
  turned_away_ = {};
  is_being_changed_ = true;
  is_at_work_ = false;
}

void LiveCluster::begin_work() {
  catch_up();
  is_at_work_ = true;
}

Values LiveCluster::made_by(const std::string& component) {
  std::set<std::string> makers;
  for (const sandbox::PodReport& report : runner_->reports()) {
    const auto is_of_it = [&](const LiveStack* each) {
      const LiveComponent* owner = each->plan.owner_of(report.pod, report.workload);
      return owner != nullptr && owner->name == component;
    };
    if (!report.workload.starts_with("Job ") && std::ranges::any_of(stacks_, is_of_it))
      makers.insert(uid_of(report.pod));
  }
  Values objects;
  for (const auto& [path, history] : written_) {
    if (const Value object = makers.contains(history.creator) ? get(path) : Value(); object.exists())
      objects.push_back(object);
  }
  return objects;
}

}  // namespace aicr::kwok
