// A resolved recipe, and questions about its component refs.
#pragma once

#include <string>

#include "harness/base/files.h"
#include "harness/catalog/catalog.h"

namespace aicr::resolve {

struct Recipe {
  Value criteria;
  Value metadata;
  // constraints, componentRefs, deploymentOrder and validation: all that two queries can share.
  Value body;

  const Values& components() const { return body["componentRefs"].items(); }
  const Value& component(std::string_view name) const { return yaml::find_named(body["componentRefs"], name); }
  // aicr's RecipeResult.
  Value to_document() const;
};

Value make_metadata(const Strings& applied_overlays);

// Only the boolean false in `overrides.enabled` disables.
bool is_enabled(const Value& ref);
bool is_kustomize(const Value& ref);
bool has_upstream_chart(const Value& ref);
// A ref with a source and no chart uses its own name.
const Value& chart_of(const Value& ref);

// Drops empty and false fields, spells `type` as aicr does, and gives `type` and `source` even if empty.
Value normalise_ref(const Value& ref);
// Throws Error if the fields of an enabled ref contradict each other.
void require_coherent(const Value& ref);

// A YAML or JSON file of aicr's, such as a recipe or a snapshot. Throws Error for another apiVersion.
Value read_input_file(const fs::path& path);
// A RecipeResult as it stands: nothing is resolved again, and only a missing `type` is filled in.
Recipe recipe_from_document(const catalog::Catalog& catalog, const Value& document);

}  // namespace aicr::resolve
