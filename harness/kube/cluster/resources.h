// What pods ask of a node, and whether the pods of a set can get in each other's way.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "harness/kube/cluster/node.h"
#include "harness/kube/cluster/workload.h"

namespace aicr::cluster {

// By resource name. A pod also takes one of `pods`.
using Requests = std::map<std::string, double>;
Requests requests_of(const Value& pod_spec);
// The first resource of which the empty node has too little; empty if the pod fits.
std::string lacking_resource(const Requests& requests, const Node& node);

// Why one workload's pods may change what becomes of another's: room, a host port, an affinity, a quota or a default
// that admission fills in. Empty only if that cannot happen, wherever the scheduler puts them.
std::string interference_in(const WorkloadSet& set, const Nodes& nodes);

}  // namespace aicr::cluster
