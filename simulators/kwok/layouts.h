// Layouts that a service allows beside the usual one. Pure.
#pragma once

#include "simulators/kwok/bring_up.h"

namespace aicr::kwok {

// Where the service allows it: whether the DaemonSets that serve GPU nodes also reach one that is a control-plane node.
kube::ObjectFindings check_gpus_on_control_plane(const Stack& stack, const SettledCluster& settled);

}  // namespace aicr::kwok
