// A component's Helm values as the tree alone gives them, and the document that `query` selects from.
#pragma once

#include "harness/recipe/resolve/recipe.h"

namespace aicr::resolve {

// The contents of the default values file, if it counts, and of the ref's valuesFile, in merge order.
Values values_files(const tree::Catalog& catalog, const Value& ref);
// Those files, then the overrides. Always a map. Throws Error for a missing or broken file.
Value tree_values(const tree::Catalog& catalog, const Value& ref);
// Throws Error if the first of those files is a null document, such as a lone `---`. aicr reads that as no map at all.
void require_values_can_be_added(const tree::Catalog& catalog, const Value& ref);

Value query_document(const tree::Catalog& catalog, const Recipe& recipe);

}  // namespace aicr::resolve
