// All that one recipe puts on a cluster, and how health checks see that cluster.
#pragma once

#include <map>

#include "harness/install/installed_component.h"
#include "harness/kube/cluster/node.h"
#include "harness/kube/health/snapshot.h"
#include "harness/kube/operators/effects.h"

namespace aicr::install {

struct ClusterContent {
  Values platform_definitions{};  // The CRDs that the service brings.
  // In the order of their releases. Each has a namespace if its kind has one, and manifests have lost their hooks.
  std::vector<operators::ReleaseObject> objects{};
  std::map<std::string, std::string> namespaces{};  // Of each component.
  std::map<std::string, std::string> incomplete{};  // Why not all of a component's objects are known.
  kube::ObjectFindings unmodelled{};                // The resources and operators that no model covers.
};

ClusterContent content_of(const InstalledComponents& components, const std::string& service,
                          const operators::Models& models);
// Equal where that is, for as long as the components last.
std::string content_key(const InstalledComponents& components, const std::string& service);

// Where a scheduler has put the pods.
struct Scheduled {
  const cluster::Nodes& nodes;
  const operators::Placements& placements;
};

// Once its operators have had these effects. Without a scheduler, every pod is taken to run.
health::Snapshot snapshot_of(const ClusterContent& content, const operators::Effects& effects,
                             const std::optional<Scheduled>& scheduled = {});

}  // namespace aicr::install
