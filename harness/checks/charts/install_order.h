// Whether every deployer can install each recipe, in every order that its own files allow.
#pragma once

#include "harness/checks/charts/examination.h"

namespace aicr::charts {

// Its `extra` has `installOrder`, a list of {recipes, waves: {DEPLOYER: [[RELEASE]]}} for the named recipes.
Examination examine_install_order(const InstalledTree& installed);

}  // namespace aicr::charts
