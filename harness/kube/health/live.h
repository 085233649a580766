// What the API server would return for the objects of a simulated cluster, and how far that can be trusted.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "harness/kube/health/snapshot.h"

namespace aicr::health {

// A workload that has pods at once, as a CronJob has not.
bool makes_pods(const kube::Object& object);
// Its kind has a status that is simulated in full, and only one API version.
bool has_known_status(const kube::Object& object);

// The pods that the workload wants. A DaemonSet wants one for each of `nodes`.
std::size_t wanted_pods(const kube::Object& workload, std::size_t nodes);

// With a status and the server's defaults. `space` is empty for a cluster-scoped kind.
Value live_object(const kube::Object& object, const std::string& space, PodCounts pods);
// One pod for each state that the workload's pods are in, or for a StatefulSet, one for each of its first names.
Values live_pods(const kube::Object& workload, const std::string& space, PodCounts pods);

enum class Certainty : std::uint8_t {
  certain,
  partial,  // The real field may hold more, or something else by now.
  unknown,  // The real object may have the field that this one lacks.
};
// How far a read of `key` from `holder`, a part of `live`, tells what the real object holds.
Certainty certainty_about(const Value& live, bool by_operator, const Value& holder, std::string_view key);

}  // namespace aicr::health
