// Questions about Kubernetes objects, as kubectl prints them.
#pragma once

#include "harness/kube/object/object.h"
#include "harness/support/yaml/value.h"

namespace aicr::nvkind {

const std::string& name_in(const Value& object);
const std::string& namespace_in(const Value& object);
Strings names_in(const Values& objects);
bool is_ready(const Value& node_or_pod);
// As /etc/os-release has them; absent if the node's osImage does not tell.
Value os_id_of(const Value& node);
Value os_version_of(const Value& node);
std::int64_t allocatable_gpus(const Value& node);
// Empty if the Deployment, DaemonSet or StatefulSet has all its pods, up to date and ready.
std::string why_not_ready(const Value& workload);
std::int64_t pods_wanted_by(const Value& workload);
// The scheduler's or the kubelet's reason.
std::string why_not_finished(const Value& pod);

// The readings that AICR's constraints name, as far as a Node and the server's version give them.
Value snapshot_of(const Value& node, const std::string& server_version);
// From its standard label, or else from the tag of an image that bears its name; empty if neither tells.
std::string version_of_workload(const Value& workload);

}  // namespace aicr::nvkind
