// Helm values that name an image and leave its tag to another file, most often to the chart's appVersion.
#pragma once

#include "harness/versions/images/scan.h"

namespace aicr::images {

// The images of all the files. One that a chart's values name with no tag gets the scalar that decides it, if that is
// among the files too.
std::vector<Sighting> scan_with_charts(const std::vector<SourcePtr>& sources);

}  // namespace aicr::images
