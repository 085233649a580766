// Where a chart's project tells what changed between two versions.
#pragma once

#include "harness/kube/helm/library.h"

namespace aicr::charts {

// Addresses, from data/releases.yaml or else from the new chart's `metadata`, which may be absent. None is visited.
Strings release_notes(const helm::Chart& from, const helm::Chart& to, const Value& metadata);

}  // namespace aicr::charts
