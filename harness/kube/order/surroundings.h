// What a recipe's service brings, and what its operators make, by their models.
#pragma once

#include "harness/kube/operators/effects.h"
#include "harness/kube/order/hazards.h"

namespace aicr::order {

// `standing` are the service's CRDs, and `contents` is as for `find_hazards`.
Surroundings surroundings_of(const std::string& service, const Values& standing, const operators::Effects& effects,
                             const Rollout& rollout, const std::vector<const Contents*>& contents);

}  // namespace aicr::order
