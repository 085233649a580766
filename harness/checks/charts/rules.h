// Whether the charts read and accept what the recipes write.
#pragma once

#include "harness/checks/charts/examination.h"
#include "harness/checks/charts/unread_keys.h"

namespace aicr::charts {

Finding finding_for(const UnreadKey& key);

// Unread keys, failed renders, versions, floors, removed APIs and custom resources against their CRDs.
Examination apply_rules(const InstalledTree& installed, const KeyVerdicts& keys, const Value& project_floor);

}  // namespace aicr::charts
