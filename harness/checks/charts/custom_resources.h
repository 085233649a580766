// Custom resources against the CRDs that their own recipe installs, with no API server.
#pragma once

#include <string>
#include <vector>

#include "harness/checks/charts/examination.h"

namespace aicr::charts {

// One object as some recipes install it.
struct Placed {
  const InstalledComponent* install;
  Object object;
  Value crd;  // One that those recipes install for its kind; absent if they install none.
  Strings recipes;
  Strings crd_components{};  // Those that ship it.
};

// Every object, once for each install and copy of its CRD, since any of a recipe's copies may be the one that stays.
std::vector<Placed> placed_objects(const InstalledTree& installed);

struct Misfit {
  Value holder;  // The map with the offending key.
  std::string key;
  std::string path{};     // From the object's root.
  std::string problem{};  // "has the field spec.x, which its CRD lacks".
  std::string advice{};
};

// Unknown and missing fields, wrong types, values outside an enum, and versions that are not served.
std::vector<Misfit> misfits(const Value& object, const Value& crd);

// CRDs that two components of one recipe ship with different content.
Findings conflicting_crds(const InstalledTree& installed);

}  // namespace aicr::charts
