#include "simulators/kwok/gang.h"

#include <algorithm>

#include "harness/kube/operators/model.h"
#include "harness/support/base/wording.h"
#include "harness/support/yaml/reader.h"

namespace aicr::kwok {
namespace {

using cluster::Workload;
using kube::ObjectFinding;

const Value& facts_of(const Workload& workload) {
  static const Value content = yaml::read_builtin("simulators/kwok/data/schedulers.yaml");
  return content[workload.pod_spec()["schedulerName"].text()];
}

const Value& group_name_of(const Workload& workload) {
  return workload.pod_template()["metadata"]["annotations"][facts_of(workload)["groupAnnotation"].text()];
}

// The first thing that keeps the gang from starting, with the field to change.
class GangCheck {
 public:
  GangCheck(const Workload& workload, const std::vector<Workload>& all, const Values& objects)
      : workload_(workload), all_(all), objects_(objects) {}

  std::pair<std::string, Value> run() const {
    const Value& name = group_name_of(workload_);
    const Value group = find("PodGroup", name);
    if (!group.exists() || group["metadata"]["namespace"].or_else("default").text() != workload_.target_namespace()) {
      return {fmt::format("names no PodGroup of its namespace in the annotation {}",
                          facts_of(workload_)["groupAnnotation"].text()),
              name};
    }
    const Value& queue_name = group["spec"]["queue"];
    const Value& label = workload_.pod_template()["metadata"]["labels"][facts_of(workload_)["queueLabel"].text()];
    if (label.exists() && label != queue_name)
      return {
          fmt::format("is labelled for the queue '{}', but its PodGroup names '{}'", label.text(), queue_name.text()),
          label};
    std::int64_t pods = 0;
    std::int64_t gpus = 0;
    for (const Workload& member : all_) {
      if (group_name_of(member) != name) continue;
      pods += static_cast<std::int64_t>(member.replicas());
      gpus += static_cast<std::int64_t>(member.replicas()) * member.gpus();
    }
    if (const Value& least = group["spec"]["minMember"]; least.as_integer() < 0 || least.as_integer() > pods) {
      return {fmt::format("has {} pods, so its PodGroup's minMember must be from 0 to that", pods),
              least.or_else(group)};
    }
    return check_queue(queue_name.or_else(Value("", group.where())), gpus);
  }

 private:
  Value find(std::string_view kind, const Value& name) const {
    const auto found = std::find_if(objects_.begin(), objects_.end(), [&](const Value& o) {
      return o["kind"].text() == kind && o["metadata"]["name"] == name;
    });
    return found == objects_.end() ? Value() : *found;
  }

  std::pair<std::string, Value> check_queue(Value name, std::int64_t gpus) const {
    for (const Value& object : objects_) {
      if (object["spec"]["parentQueue"] == name)
        return {fmt::format("is in the queue '{}', which has children; only a leaf queue takes work", name.text()),
                name};
    }
    for (std::size_t depth = 0; name.exists(); ++depth) {
      const Value queue = find("Queue", name);
      if (!queue.exists() || depth > objects_.size())
        return {fmt::format("needs the queue '{}', which does not exist or is its own ancestor", name.text()), name};
      const Value& limit = queue["spec"]["resources"]["gpu"]["limit"];
      // -1 is no limit; a missing one is 0.
      if (limit.as_real() >= 0 && limit.as_real() < static_cast<double>(gpus)) {
        return {fmt::format("needs {} GPUs, but the queue '{}' has a limit of {}", gpus, name.text(), limit.as_real()),
                limit.or_else(queue)};
      }
      name = queue["spec"]["parentQueue"];
    }
    return {};
  }

  const Workload& workload_;
  const std::vector<Workload>& all_;
  const Values& objects_;
};

void add_unless_named(Values& objects, const Value& object) {
  const auto is_it = [&](const Value& each) {
    return each["kind"] == object["kind"] && each["metadata"]["name"] == object["metadata"]["name"];
  };
  if (std::none_of(objects.begin(), objects.end(), is_it)) objects.push_back(object);
}

// As the scheduler's pod grouper would make it.
Value implied_group(const Workload& workload) {
  const Value& facts = facts_of(workload);
  const std::string& label = facts["queueLabel"].text();
  const Value queue = workload.object["metadata"]["labels"][label]
                          .or_else(workload.pod_template()["metadata"]["labels"][label])
                          .or_else(facts["defaultQueue"]);
  const Value metadata = Value::map(
      {{"name", "pg-" + workload.object["metadata"]["name"].text()}, {"namespace", workload.target_namespace()}});
  return facts["impliedGroup"]
      .with("metadata", metadata)
      .with("spec", facts["impliedGroup"]["spec"].with("queue", queue));
}

void define_kinds(ControlPlane& plane, const Values& kinds) {
  cluster::Api api(plane.endpoint());
  for (const Value& kind : kinds) api.create(kube::open_crd(kind));
  // KWOK exits at start unless a stage's kind is already in the OpenAPI document, which lags behind discovery.
  for (const Value& kind : kinds) {
    cluster::wait_until("the kind " + kind["kind"].text(), std::chrono::seconds(60), [&] {
      plane.require_alive();
      return !api.collection_of(kind).empty() &&
             contains(api.send("GET", "/openapi/v3/apis/" + kind["apiVersion"].text()).body,
                      "/" + kind["plural"].text()) &&
             contains(api.send("GET", "/openapi/v3").body, kind["apiVersion"].text() + "\"");
    });
  }
}

}  // namespace

Gangs with_implied_gangs(Gangs gangs, const std::vector<operators::ReleaseObject>& installed) {
  for (Workload& workload : gangs.workloads) {
    const Value& facts = facts_of(workload);
    if (!facts.exists()) continue;
    for (const operators::ReleaseObject& each : installed) {
      if (each.object["kind"].text() == "Queue") add_unless_named(gangs.objects, each.object);
    }
    for (const Value& queue : facts["builtInQueues"].items()) add_unless_named(gangs.objects, queue);
    if (group_name_of(workload).exists()) continue;
    const Value group = implied_group(workload);
    gangs.objects.push_back(group);
    yaml::Path annotation = workload.template_path();
    append(annotation, {"metadata", "annotations", facts["groupAnnotation"].text()});
    workload.object = yaml::set_path(workload.object, annotation, group["metadata"]["name"]);
  }
  return gangs;
}

kube::ObjectFindings check_gangs(const std::vector<Workload>& workloads, const Values& objects) {
  kube::ObjectFindings problems;
  for (const Workload& workload : workloads) {
    if (!facts_of(workload).exists()) continue;
    const auto [what, field] = GangCheck(workload, workloads, objects).run();
    if (what.empty()) continue;
    problems.push_back({.code = "gang-fields",
                        .component = workload.component,
                        .object = workload.id(),
                        .what = what,
                        .written = field.or_else(workload.object["metadata"]["name"])});
  }
  return problems;
}

OtherSchedulers::OtherSchedulers(ControlPlane& plane, cluster::Api& api, const std::vector<Workload>& workloads,
                                 const Values& objects, const Schedulers& programs)
    : api_(api) {
  Strings started;
  for (const Workload& workload : workloads) {
    const std::string& name = workload.pod_spec()["schedulerName"].text();
    if (!programs.contains(name) || has(started, name)) continue;
    started.push_back(name);
    const Value& facts = facts_of(workload);
    define_kinds(plane, facts["kinds"].items());
    if (facts["bindRequests"].exists()) request_paths_.push_back(facts["bindRequests"].text());
    plane.start("scheduler-" + std::to_string(started.size()),
                {programs.at(name), facts["arguments"].item_texts(), {}, plane.folder()});
  }
  for (const Value& object : objects) {
    if (api.collection_of(object).empty()) continue;
    if (const Value& space = object["metadata"]["namespace"]; space.exists())
      api.create(kube::namespace_object(space.text()));
    if (const cluster::Reply reply = api.create(object); !reply.ok())
      fail("bad-scenario", object.where(),
           fmt::format("the API server refuses this object: {}; correct it", reply.message()));
  }
}

void OtherSchedulers::bind_requested_pods() const {
  for (const std::string& path : request_paths_) {
    const Value requests = api_.must("GET", path).json();
    for (const Value& request : requests["items"].items()) {
      const Value metadata =
          Value::map({{"name", request["spec"]["podName"]}, {"namespace", request["metadata"]["namespace"]}});
      const Value target = Value::map({{"kind", "Node"}, {"name", request["spec"]["selectedNode"]}});
      // Refused, and rightly, once the pod is bound.
      api_.create(Value::map({{"apiVersion", "v1"}, {"kind", "Binding"}, {"metadata", metadata}, {"target", target}}));
    }
  }
}

}  // namespace aicr::kwok
