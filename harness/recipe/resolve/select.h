// Which overlays a query applies, and in what order.
#pragma once

#include <boost/dynamic_bitset.hpp>
#include <map>
#include <optional>
#include <vector>

#include "harness/recipe/tree/catalog.h"

namespace aicr::resolve {

using Layers = std::vector<const tree::Layer*>;

struct Selection {
  Layers leaves;          // The matches that are no other match's ancestor: least specific first, then by name.
  Strings os_choices;     // If not empty, the query is refused until it names one of these.
  std::string refusal{};  // Why aicr refuses the query, for this or another reason, as in "needs --os cos".
  std::string profile{};  // The query's choice, unless it is the default.
};

class Selector {
 public:
  explicit Selector(const tree::Catalog& catalog);

  Selection select(const tree::Criteria& query) const;

 private:
  using Bits = boost::dynamic_bitset<>;

  const Bits& accepting(std::size_t dimension, const std::string& value) const;

  Layers layers_in(const Bits& bits) const;
  bool needs_os(const tree::Criteria& query, const Layers& leaves, const Layers& applied) const;
  void choose_profile(const tree::Criteria& query, const Bits& applied, Selection& selection) const;

  bool coverage_guard_;
  bool os_guard_;
  bool whole_query_os_guard_;
  bool joint_os_guard_;
  Value base_profile_;
  Values profiles_;  // For each of ranked_, the declaration that it has or inherits.
  Layers ranked_;    // Bit i of each set stands for ranked_[i].
  std::array<std::vector<std::pair<std::string, Bits>>, tree::dimension_count> accepting_;  // `any` comes first.
  std::vector<Bits> ancestors_;
};

// The ancestors of `leaf` from the root down, then itself. Throws Error for a missing parent or a loop.
Layers chain_of(const tree::Catalog& catalog, const tree::Layer& leaf);
// The base, then each leaf's chain, without repeats.
Layers applied_overlays(const tree::Catalog& catalog, const Layers& leaves);
// The mixins that `overlays` name, in order and without repeats. Throws Error for a missing one.
Layers mixins_of(const tree::Catalog& catalog, const Layers& overlays);
Strings names_of(const Layers& layers);

// The dimensions that `query` states and no overlay of `applied` does.
std::vector<std::size_t> uncovered_dimensions(const tree::Criteria& query, const Layers& applied);

std::string os_guard_reason(const Strings& os_choices);

}  // namespace aicr::resolve
