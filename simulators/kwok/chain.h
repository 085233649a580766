// The chain from a bare node to a pod that has the node's GPUs. data/chain.yaml names its links.
#pragma once

#include "simulators/kwok/bring_up.h"

namespace aicr::kwok {

// The component of the pod that ends the chain.
constexpr std::string_view gpu_pod_component = "the GPU pod";

// Whether a component of this name or chart is one that brings GPUs up.
bool is_gpu_stack_component(std::string_view name);

// The first link that some GPU node lacks; absent if every one offers its GPUs.
Value first_broken_link(const operators::Machines& machines);
// Whether the workload of this id is one that the link depends on.
bool brings_link(const Value& link, const operators::Effects& effects, const std::string& workload);
// Turns its switch on, or else does as if the provider had seen to it. False if that changes nothing.
bool supply_link(const Value& link, std::vector<operators::ReleaseObject>& installed, operators::Machines& machines);
// For a link that nothing in the recipe brings.
kube::ObjectFinding missing_link(const Stack& stack, const Value& link);

// If the GPU nodes offer their GPUs: a trial pod that asks for all those of a node, from the device plugin or through
// DRA.
void add_gpu_pod(cluster::SchedulingRequest& request, const operators::Effects& effects);

// Each link with its `name`, `cause` and `held`, and the GPU pod last.
Value chain_of(const Stack& stack, const operators::Effects& effects, const operators::Placements& placements,
               bool gpu_pod_was_placed);

}  // namespace aicr::kwok
