#include "harness/kube/cluster/resources.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/kube/object/selector.h"

namespace aicr::cluster {
namespace {

// A limit stands for a request that is left out.
Requests container_requests(const Value& container) {
  Requests requests;
  for (const char* field : {"limits", "requests"}) {
    for (const Entry& entry : container["resources"][field].entries())
      requests[entry.key] = kube::parse_quantity(entry.value.text()).value_or(0);
  }
  return requests;
}

void add_requests(Requests& total, const Requests& more, double times = 1) {
  for (const auto& [name, amount] : more) total[name] += amount * times;
}

void raise_requests(Requests& total, const Requests& least) {
  for (const auto& [name, amount] : least) total[name] = std::max(total[name], amount);
}

std::set<std::string> host_ports_of(const Value& pod_spec) {
  std::set<std::string> ports;
  for (const char* list : {"initContainers", "containers"}) {
    for (const Value& container : pod_spec[list].items()) {
      for (const Value& port : container["ports"].items()) {
        const Value& number = port[pod_spec["hostNetwork"].is_true() ? "containerPort" : "hostPort"];
        if (number.as_integer() != 0) ports.insert(number.text() + "/" + port["protocol"].or_else("TCP").text());
      }
    }
  }
  return ports;
}

// The most that the LimitRanges of its namespace add to a pod's requests.
Requests default_requests(const Workload& workload, const Values& support) {
  Requests each_container;
  for (const Value& object : support) {
    if (object["kind"].text() != "LimitRange" || object["metadata"]["namespace"].text() != workload.target_namespace())
      continue;
    for (const Value& limit : object["spec"]["limits"].items()) {
      Requests filled_in;
      // Each of these stands in for the next where that is left out.
      for (const char* field : {"min", "max", "default", "defaultRequest"}) {
        for (const Entry& entry : limit[field].entries())
          filled_in[entry.key] = kube::parse_quantity(entry.value.text()).value_or(0);
      }
      if (limit["type"].text() == "Container") raise_requests(each_container, filled_in);
    }
  }
  const Value& spec = workload.pod_spec();
  Requests total;
  add_requests(total, each_container, static_cast<double>(spec["containers"].size() + spec["initContainers"].size()));
  return total;
}

std::string crowding_of(const WorkloadSet& set, const Nodes& nodes) {
  std::vector<Requests> most(nodes.size());
  std::vector<std::set<std::string>> taken_ports(nodes.size());
  for (const Workload& workload : set.workloads) {
    const Value& spec = workload.pod_spec();
    const Requests requests = requests_of(spec);
    const Requests defaults = default_requests(workload, set.support);
    const std::set<std::string> ports = host_ports_of(spec);
    const double pods = workload.is_daemon_set() ? 1 : static_cast<double>(workload.replicas());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (!allows(spec, nodes[i]) || !lacking_resource(requests, nodes[i]).empty()) continue;
      add_requests(most[i], requests, pods);
      add_requests(most[i], defaults, pods);
      for (const std::string& port : ports) {
        if (!taken_ports[i].insert(port).second) return "the host port " + port;
      }
    }
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (std::string lacking = lacking_resource(most[i], nodes[i]); !lacking.empty()) return lacking;
  }
  return "";
}

bool minds_other_pods(const Workload& workload, const std::vector<Workload>& all) {
  constexpr std::string_view required = "requiredDuringSchedulingIgnoredDuringExecution";
  const Value& spec = workload.pod_spec();
  if (spec["affinity"]["podAffinity"][required].size() > 0) return true;
  Values terms = spec["affinity"]["podAntiAffinity"][required].items();
  for (const Value& constraint : spec["topologySpreadConstraints"].items()) {
    if (constraint["whenUnsatisfiable"].text() != "ScheduleAnyway") terms.push_back(constraint);
  }
  for (const Value& term : terms) {
    for (const Workload& other : all) {
      if (&other != &workload && kube::matches(term["labelSelector"], other.pod_template()["metadata"]["labels"]))
        return true;
    }
  }
  return false;
}

bool may_run_out(const Value& quota, const std::vector<Workload>& workloads, const Nodes& nodes) {
  const Value& hard = quota["spec"]["hard"];
  if (hard.keys() != Strings{"pods"}) return true;
  std::size_t pods = 0;
  for (const Workload& workload : workloads) {
    if (workload.target_namespace() == quota["metadata"]["namespace"].text()) pods += expected_pods(workload, nodes);
  }
  return static_cast<double>(pods) > kube::parse_quantity(hard["pods"].text()).value_or(0);
}

}  // namespace

Requests requests_of(const Value& pod_spec) {
  Requests running{{"pods", 1}};
  Requests starting;
  for (const Value& container : pod_spec["initContainers"].items()) {
    if (container["restartPolicy"].text() == "Always") {
      add_requests(running, container_requests(container));
      continue;
    }
    Requests beside_sidecars = running;
    add_requests(beside_sidecars, container_requests(container));
    raise_requests(starting, beside_sidecars);
  }
  for (const Value& container : pod_spec["containers"].items()) add_requests(running, container_requests(container));
  raise_requests(running, starting);
  raise_requests(running, container_requests(pod_spec));
  return running;
}

std::string lacking_resource(const Requests& requests, const Node& node) {
  const Value& allocatable = node.object["status"]["allocatable"];
  for (const auto& [name, amount] : requests) {
    if (amount > kube::parse_quantity(allocatable[name].text()).value_or(0)) return name;
  }
  return "";
}

std::string interference_in(const WorkloadSet& set, const Nodes& nodes) {
  for (const Value& object : set.support) {
    const std::string& kind = object["kind"].text();
    const bool changes_pods = object["overhead"].exists() || object["scheduling"].exists();
    if (changes_pods || (kind == "ResourceQuota" && may_run_out(object, set.workloads, nodes)))
      return fmt::format("{} {}", kind, object["metadata"]["name"].text());
  }
  for (const Workload& workload : set.workloads) {
    // Such a pod takes room on its node whatever its rules say.
    const bool bypasses_scheduler = !workload.pod_spec()["nodeName"].text().empty();
    if (bypasses_scheduler || minds_other_pods(workload, set.workloads)) return workload.id();
  }
  return crowding_of(set, nodes);
}

}  // namespace aicr::cluster
