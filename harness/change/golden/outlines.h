// A large manifest with no template in it ships as it is written, so its golden need not repeat it.
#pragma once

#include "harness/change/diff/capture.h"

namespace aicr::golden {

// With each object of such a manifest as its outline and a digest.
diff::Capture with_outlines(diff::Capture capture);
// Goldens of release e475b89 hold such manifests whole. This outlines those that `current` has outlined.
diff::Capture with_outlines_as_in(diff::Capture stored, const diff::Capture& current);

}  // namespace aicr::golden
