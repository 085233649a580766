// The objects of a render that make pods, and those without which the API server refuses the pods.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/kube/cluster/node.h"
#include "harness/kube/object/object.h"
#include "harness/support/yaml/merge.h"

namespace aicr::cluster {

bool is_support_kind(std::string_view kind);

struct Workload {
  Value object;  // Ready to create. A CronJob has become one run of its Job.
  std::string component;
  Strings hooks;           // Its Helm hook phases.
  bool scheduled = false;  // It came from a CronJob.

  // `object` is of a workload kind.
  static Workload from(const Value& object, const std::string& default_namespace, std::string component);

  const std::string& kind() const { return object["kind"].text(); }
  const std::string& target_namespace() const { return object["metadata"]["namespace"].text(); }
  std::string id() const { return kube::id_of(object); }
  // Names are compared first, since they cost less than ids.
  bool has_id_of(const Workload& other) const {
    return object["metadata"]["name"].text() == other.object["metadata"]["name"].text() && id() == other.id();
  }
  bool is_daemon_set() const { return kind() == "DaemonSet"; }
  // Whether `helm install` alone makes its pods.
  bool runs_at_install() const;

  yaml::Path template_path() const { return kube::Object(object).template_path(); }
  const Value& pod_template() const { return yaml::get_path(object, template_path()); }
  const Value& pod_spec() const { return pod_template()["spec"]; }
  // How many pods run at once; not for a DaemonSet.
  std::size_t replicas() const;
  // What one pod asks for.
  std::int64_t gpus() const;
  // One of its pods, as its controller would submit it.
  Value sample_pod() const;
};

bool has_workload(const std::vector<Workload>& workloads, const std::string& id);
// Whether it has a system priority class.
bool is_critical(const Workload& workload);
// A DeviceClass, ResourceSlice or ResourceClaim, which the scheduler reads for a pod that claims devices.
bool is_about_devices(const Value& object);

// How many pods its controller makes on these nodes.
std::size_t expected_pods(const Workload& workload, const Nodes& nodes);

// Those of `support` that admission reads for the workload's pods.
Values admitting_objects(const Workload& workload, const Values& support);

// A support object with only what admission reads, in a namespace if its kind has one.
Value support_object(const Value& object, const std::string& default_namespace);

// What a bundle asks of a cluster.
struct WorkloadSet {
  std::vector<Workload> workloads;
  Values support;
};

}  // namespace aicr::cluster
