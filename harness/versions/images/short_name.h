// Images that name no registry, such as `alpine` or `someorg/kubectl`.
#pragma once

#include "harness/support/base/finding.h"
#include "harness/versions/images/reference.h"

namespace aicr::images {

// Whether a runtime would be given this name as it stands. An operator puts its own prefix before a bare word.
bool is_short_name(const Mention& mention);

// For a short name in recipes of these `services`. The caller adds the place and the component.
Finding short_name_finding(const Reference& image, std::string_view owner, const Strings& services);

}  // namespace aicr::images
