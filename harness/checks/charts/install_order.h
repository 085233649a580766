// Whether every deployer can install each recipe, in every order that its own files allow.
#pragma once

#include "harness/checks/charts/examination.h"

namespace aicr::charts {

Examination examine_install_order(const InstalledTree& installed);

}  // namespace aicr::charts
