// A component's values after the bundle's flags.
#pragma once

#include "harness/bundle/options.h"
#include "harness/resolve/recipe.h"

namespace aicr::bundle {

struct FinalValues {
  Value all;      // What manifests are rendered with.
  Value fixed;    // values.yaml: `all` less the dynamic paths.
  Value dynamic;  // cluster-values.yaml.
  Findings warnings;
};

// `annotations` is the result of version_annotations.
FinalValues final_values(const catalog::Catalog& catalog, const Value& ref, const Options& options,
                         const ComponentSettings& settings, const Value& annotations);

}  // namespace aicr::bundle
