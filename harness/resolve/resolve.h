// One query to its recipe.
#pragma once

#include "harness/resolve/recipe.h"
#include "harness/resolve/select.h"

namespace aicr::resolve {

// Throws Error if aicr would refuse the query.
Layers leaves_for(const catalog::Catalog& catalog, const catalog::Criteria& query);

// With a snapshot, drops the leaves whose constraints it fails and records why in the metadata.
Recipe resolve_query(const catalog::Catalog& catalog, const catalog::Criteria& query, const Value& snapshot = {});

// Whatever the snapshot does not tell, or tells in unknown words, stays `any`.
catalog::Criteria criteria_from_snapshot(const Value& snapshot, const catalog::KnownValues& known);

}  // namespace aicr::resolve
