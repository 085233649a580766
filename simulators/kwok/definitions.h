// CRDs that accept anything, for kinds whose real owner does not run on a simulated cluster.
#pragma once

#include "simulators/kwok/control_plane.h"

namespace aicr::kwok {

// Each kind is as kube::open_crd takes it. Returns once the API server serves them all.
void define_kinds(ControlPlane& plane, const Values& kinds);

}  // namespace aicr::kwok
