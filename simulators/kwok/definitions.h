// CRDs that accept anything, for kinds whose real owner does not run on a simulated cluster.
#pragma once

#include "simulators/kwok/control_plane.h"

namespace aicr::kwok {

// `kind` has apiVersion, kind and plural, and may have scope and shortNames.
Value definition_of(const Value& kind);
// Returns once the API server serves them all.
void define_kinds(ControlPlane& plane, const Values& kinds);

}  // namespace aicr::kwok
