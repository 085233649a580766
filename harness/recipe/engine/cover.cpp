#include "harness/recipe/engine/cover.h"

#include <algorithm>
#include <map>

#include "harness/support/base/set_cover.h"

namespace aicr::engine {

std::vector<std::uint64_t> release_identities(const bundle::Plan& plan) {
  std::vector<std::uint64_t> identities;
  for (const bundle::Release* release : plan.releases) {
    const bundle::Component& component = *release->component;
    Values parts{release->name, component.values.fixed, component.values.dynamic};
    for (const char* field : {"namespace", "source", "chart", "version"}) parts.push_back(component.ref[field]);
    for (const bundle::Manifest& manifest : release->manifests) parts.emplace_back(manifest.file);
    identities.push_back(Value::list(std::move(parts)).hash());
  }
  return identities;
}

std::vector<std::size_t> cover_of(const std::vector<std::vector<std::uint64_t>>& sets) {
  std::map<std::uint64_t, std::size_t> positions;
  for (const auto& set : sets) {
    for (const std::uint64_t member : set) positions.try_emplace(member, positions.size());
  }
  std::vector<boost::dynamic_bitset<>> bits(sets.size(), boost::dynamic_bitset<>(positions.size()));
  for (std::size_t i = 0; i < sets.size(); ++i) {
    for (const std::uint64_t member : sets[i]) bits[i].set(positions.at(member));
  }
  return smallest_cover(bits);
}

}  // namespace aicr::engine
