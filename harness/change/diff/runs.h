// The fewest cluster runs that try a change in each configuration that it reaches.
#pragma once

#include <string>
#include <vector>

#include "harness/change/diff/diff.h"
#include "harness/verdict/policy/policy.h"

namespace aicr::diff {

// One change. A configuration of it is the component's values and manifests as one of these recipes has them.
struct ChangedComponent {
  std::string component;  // If a recipe has none of this name, the change has one configuration.
  Strings named;
  std::vector<std::size_t> routes{};  // Exactly those that it reaches, rising; if empty, `named` decides.
  yaml::Path path{};                  // If it changes one of the component's values: which, and to what.
  Value value{};
};
// Not of changes that no cluster run looks at, such as the thresholds of `aicr validate`.
std::vector<ChangedComponent> changed_components(const Diff& diff);

struct GpuRun {
  std::string scenario;
  tree::Criteria query;
  bundle::Options options{};
};

struct Runs {
  std::size_t configurations = 0;
  Strings kwok;             // Named recipes.
  std::size_t on_kwok = 0;  // The configurations that they try. No named recipe that KWOK can run has the rest.
  Strings gpu;              // Scenarios.
  std::size_t on_gpu = 0;
  Strings preparations{};  // What to do before the GPU runs, so that they try the new values.
};

// A scenario that sets values is made for trying those, as `driver-bump` is. It is chosen when one of them changes,
// and only then. A recipe that the policy excludes is never chosen for KWOK, which would refuse it.
Runs fewest_runs(const tree::Catalog& catalog, const resolve::Matrix& matrix,
                 const std::vector<ChangedComponent>& changes, const std::vector<GpuRun>& gpu_runs,
                 const policy::Policy& policy = {});

// The named recipes of `after` that are new, that a change reaches, or that do not render.
Strings reached_recipes(const Diff& diff, const Capture& after);

}  // namespace aicr::diff
