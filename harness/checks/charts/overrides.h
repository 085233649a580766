// The tree's values beside the defaults that they override.
#pragma once

#include "harness/checks/charts/chart_keys.h"
#include "harness/checks/charts/examination.h"
#include "harness/versions/pins/keepers.h"

namespace aicr::charts {

// Whether the key holds an image's name, registry, tag or digest, or a version.
bool names_image_or_version(const yaml::Path& path);
// Whether both are versions, such as "580.126.20" or the tag of "repo/name:v1.2", and `a` is the older.
bool is_older(const yaml::Path& path, const Value& a, const Value& b);
// The chart's default, where an empty tag stands for its appVersion.
Value default_at(const ChartKeys& chart, const yaml::Path& path);

// Makes a note of a finding that advises raising `ours`, if a hold or a rule keeps it.
void respect_keepers(const pins::Keepers& keepers, const yaml::Path& path, const Value& ours, const Value& theirs,
                     Finding& finding);

// Overrides that the chart calls deprecated, and versions and images that its defaults have left behind.
Findings check_overrides(const InstalledTree& installed);

}  // namespace aicr::charts
