// What aicr's bundler does for particular components and services. The particulars are in data/special-cases.yaml.
#pragma once

#include <optional>

#include "harness/bundle/options.h"
#include "harness/resolve/recipe.h"

namespace aicr::bundle {

// The annotations that `ref` gains from other bundled refs, as a values overlay; absent if none.
Value version_annotations(const Value& ref, const Values& bundled);

// Fills in or checks the component's list of source ranges, if it has one.
Value apply_source_ranges(const Value& ref, const Value& values, Findings& warnings);

// The part of the criteria that a bundle depends on. Recipes with equal bodies and contexts give equal bundles.
Value bundle_context(const Value& criteria);

struct GeneratedManifest {
  std::string file;
  Value document;
};
std::optional<GeneratedManifest> critical_pod_quota(const Value& context, const Value& registry_entry,
                                                    const Value& ref);

// Throws Error for --dynamic on a path that decides how GPUs are allocated; warns for the --set family.
void guard_allocation_paths(const std::string& component, const ComponentSettings& settings, Findings& warnings);

// How long a release that is not waited for may take; none for an ordinary one.
std::optional<std::int64_t> slow_release_seconds(const std::string& component);

Strings validation_function_names();
// Runs the `validations` of a registry entry. Throws Error for one of severity error.
void run_validations(const Value& registry_entry, const Value& criteria, const Options& options, Findings& warnings);

}  // namespace aicr::bundle
