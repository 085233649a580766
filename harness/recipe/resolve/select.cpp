#include "harness/recipe/resolve/select.h"

#include <algorithm>

#include "harness/recipe/resolve/profile.h"
#include "harness/support/base/wording.h"

namespace aicr::resolve {
namespace {

using tree::Catalog;
using tree::Criteria;
using tree::Layer;

bool includes(const Layers& layers, const Layer* layer) {
  return std::find(layers.begin(), layers.end(), layer) != layers.end();
}

bool has_parent(const Layer& overlay) {
  const Value& base = overlay.spec()["base"];
  return base.exists() && base.text() != "base";
}

// From `leaf` upwards, stopping short of a missing parent or a loop.
Layers lineage(const Catalog& catalog, const Layer& leaf) {
  Layers line{&leaf};
  while (has_parent(*line.back())) {
    const Layer* parent = catalog.overlay(line.back()->spec()["base"].text());
    if (parent == nullptr || includes(line, parent)) break;
    line.push_back(parent);
  }
  return line;
}

// The walk entered the loop at `entry`. Every walk names the same member, so that one loop is one finding.
[[noreturn]] void refuse_loop(const Layers& line, const Layer* entry) {
  Layers loop(std::find(line.begin(), line.end(), entry), line.end());
  std::rotate(loop.begin(), std::min_element(loop.begin(), loop.end()), loop.end());
  fail("parent-loop", loop.front()->spec()["base"].where(),
       fmt::format("these overlays inherit from each other: {} -> {}; change one 'base'", join(names_of(loop), " -> "),
                   loop.front()->name));
}

}  // namespace

Selector::Selector(const Catalog& catalog)
    : coverage_guard_(catalog.rules.follows("coverage-guard")),
      os_guard_(catalog.rules.follows("os-guard")),
      whole_query_os_guard_(catalog.rules.follows("whole-query-os-guard")),
      joint_os_guard_(whole_query_os_guard_ && catalog.rules.follows("joint-os-guard")),
      base_profile_(catalog.base.spec()["profile"]) {
  for (const Layer& overlay : catalog.overlays) {
    if (overlay.matches_queries) ranked_.push_back(&overlay);
  }
  std::stable_sort(ranked_.begin(), ranked_.end(), [](const Layer* a, const Layer* b) {
    return a->criteria.specificity() < b->criteria.specificity();
  });
  const std::size_t count = ranked_.size();
  for (std::size_t d = 0; d < tree::dimension_count; ++d) {
    std::map<std::string, Bits> stating;
    for (std::size_t i = 0; i < count; ++i) stating.try_emplace(ranked_[i]->criteria[d], count).first->second.set(i);
    const Bits& open = stating.try_emplace(std::string(tree::any), count).first->second;
    accepting_[d].emplace_back(tree::any, open);
    for (const auto& [name, bits] : stating) accepting_[d].emplace_back(name, bits | open);
  }
  std::map<const Layer*, std::size_t> rank;
  for (std::size_t i = 0; i < count; ++i) rank[ranked_[i]] = i;
  for (const Layer* overlay : ranked_) {
    Bits& ancestors = ancestors_.emplace_back(count);
    const Layers line = lineage(catalog, *overlay);
    Value& profile = profiles_.emplace_back();
    for (const Layer* member : line) profile = profile.or_else(member->spec()["profile"]);
    // Members of a loop would hide each other, and the loop with them.
    if (has_parent(*line.back())) continue;
    for (const Layer* ancestor : line) {
      if (ancestor != overlay && rank.contains(ancestor)) ancestors.set(rank[ancestor]);
    }
  }
}

const Selector::Bits& Selector::accepting(std::size_t dimension, const std::string& value) const {
  // Among so few values, tests for equality beat an ordered search.
  for (const auto& [name, bits] : accepting_[dimension]) {
    if (name.size() == value.size() && name[0] == value[0] && name == value) return bits;
  }
  return accepting_[dimension].front().second;
}

Selection Selector::select(const Criteria& query) const {
  Bits but_for_os = accepting(tree::service, query[tree::service]);
  for (const std::size_t d : {tree::accelerator, tree::intent, tree::platform}) but_for_os &= accepting(d, query[d]);
  const Bits& os_fits = accepting(tree::os, query[tree::os]);
  Bits inherited(ranked_.size());
  for (std::size_t i = but_for_os.find_first(); i != Bits::npos; i = but_for_os.find_next(i)) {
    const std::int64_t nodes = ranked_[i]->criteria.nodes;
    if (nodes != 0 && nodes != query.nodes) but_for_os.reset(i);
    if (but_for_os[i] && os_fits[i]) inherited |= ancestors_[i];
  }

  Selection selection;
  selection.leaves.reserve(4);
  Bits& applied = inherited;  // From here on with the leaves.
  for (std::size_t i = but_for_os.find_first(); i != Bits::npos; i = but_for_os.find_next(i)) {
    if (os_fits[i] && !applied.test_set(i)) selection.leaves.push_back(ranked_[i]);
  }
  const Layers covering = coverage_guard_ || whole_query_os_guard_ ? layers_in(applied) : Layers();
  if (const auto gaps = coverage_guard_ ? uncovered_dimensions(query, covering) : std::vector<std::size_t>();
      !gaps.empty()) {
    selection.refusal = fmt::format("has no overlay for its --{}", tree::dimension_names[gaps.front()]);
    return selection;
  }
  if (needs_os(query, selection.leaves, covering)) {
    for (const Layer* overlay : layers_in(but_for_os - (whole_query_os_guard_ ? applied : os_fits))) {
      if (!joint_os_guard_ || uncovered_dimensions(query, {overlay}).empty())
        selection.os_choices.push_back(overlay->criteria[tree::os]);
    }
    sort_unique(selection.os_choices);
  }
  if (selection.os_choices.empty()) {
    choose_profile(query, applied, selection);
  } else {
    selection.refusal = os_guard_reason(selection.os_choices);
  }
  return selection;
}

Layers Selector::layers_in(const Bits& bits) const {
  Layers layers;
  for (std::size_t i = bits.find_first(); i != Bits::npos; i = bits.find_next(i)) layers.push_back(ranked_[i]);
  return layers;
}

// An OS may be left open only where one overlay serves the rest of the query by itself.
bool Selector::needs_os(const Criteria& query, const Layers& leaves, const Layers& applied) const {
  if (query.sets(tree::os)) return false;
  if (whole_query_os_guard_) {
    return std::none_of(applied.begin(), applied.end(),
                        [&](const Layer* overlay) { return uncovered_dimensions(query, {overlay}).empty(); });
  }
  return os_guard_ && query.sets(tree::service) && std::none_of(leaves.begin(), leaves.end(), [&](const Layer* leaf) {
           return leaf->criteria[tree::service] == query[tree::service] &&
                  leaf->criteria[tree::accelerator] == query[tree::accelerator];
         });
}

void Selector::choose_profile(const Criteria& query, const Bits& applied, Selection& selection) const {
  if (query.profile.empty()) return;
  Value declaration = base_profile_;
  for (std::size_t i = applied.find_first(); i != Bits::npos; i = applied.find_next(i))
    declaration = declaration.or_else(profiles_[i]);
  selection.refusal = profile_refusal(declaration, query.profile);
  if (selection.refusal.empty() && after_last(query.profile, '=') != declaration["default"].text())
    selection.profile = query.profile;
}

std::vector<std::size_t> uncovered_dimensions(const Criteria& query, const Layers& applied) {
  std::vector<std::size_t> dimensions;
  for (std::size_t d = 0; d < tree::dimension_count; ++d) {
    const auto states_it = [&](const Layer* overlay) { return overlay->criteria[d] == query[d]; };
    if (query.sets(d) && std::none_of(applied.begin(), applied.end(), states_it)) dimensions.push_back(d);
  }
  return dimensions;
}

Layers chain_of(const Catalog& catalog, const Layer& leaf) {
  Layers line = lineage(catalog, leaf);
  if (const Layer& top = *line.back(); has_parent(top)) {
    const Value& base = top.spec()["base"];
    if (const Layer* parent = catalog.overlay(base.text())) refuse_loop(line, parent);
    fail("missing-parent", base.where(),
         fmt::format("the overlay '{}' inherits from '{}', which does not exist; {}", top.name, base.text(),
                     suggest(base.text(), tree::names_of(catalog.overlays), "name an overlay by its metadata.name")));
  }
  std::reverse(line.begin(), line.end());
  return line;
}

Layers applied_overlays(const Catalog& catalog, const Layers& leaves) {
  Layers applied{&catalog.base};
  for (const Layer* leaf : leaves) {
    for (const Layer* overlay : chain_of(catalog, *leaf)) {
      if (!includes(applied, overlay)) applied.push_back(overlay);
    }
  }
  return applied;
}

Layers mixins_of(const Catalog& catalog, const Layers& overlays) {
  Layers mixins;
  for (const Layer* overlay : overlays) {
    if (overlay == &catalog.base) continue;
    for (const Value& name : overlay->spec()["mixins"].items()) {
      const Layer* mixin = catalog.mixin(name.text());
      if (mixin == nullptr) {
        fail("missing-mixin", name.where(),
             fmt::format("there is no mixin '{}'; {}", name.text(),
                         suggest(name.text(), tree::names_of(catalog.mixins), "add it under mixins/")));
      }
      if (!includes(mixins, mixin)) mixins.push_back(mixin);
    }
  }
  return mixins;
}

Strings names_of(const Layers& layers) {
  Strings names;
  for (const Layer* layer : layers) names.push_back(layer->name);
  return names;
}

std::string os_guard_reason(const Strings& os_choices) { return "needs --os " + join(os_choices, " or "); }

}  // namespace aicr::resolve
