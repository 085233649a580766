#include "harness/resolve/resolve.h"

#include <algorithm>

#include "harness/constraint/snapshot.h"
#include "harness/resolve/compose.h"

namespace aicr::resolve {
namespace {

using catalog::Catalog;
using catalog::Layer;

class LeafFilter {
 public:
  LeafFilter(const Catalog& catalog, const Value& snapshot) : catalog_(catalog), snapshot_(snapshot) {}

  // A leaf's own constraints count, not those that it inherits.
  void apply_own_constraints(Layers& leaves) {
    for (const Layer* leaf : leaves) {
      for (const Value& constraint : leaf->spec()["constraints"].items()) check(*leaf, constraint, "");
    }
    drop_failed(leaves, "constraint-failed");
  }

  void apply_mixin_constraints(Layers& leaves, const Value& merged_constraints) {
    for (const Value& constraint : merged_constraints.items()) {
      for (const Layer* leaf : leaves) {
        for (const Layer* mixin : mixins_of(catalog_, chain_of(catalog_, *leaf))) {
          if (yaml::find_named(mixin->spec()["constraints"], constraint["name"].text()).exists())
            check(*leaf, constraint, "mixin-constraint-failed: ");
        }
      }
    }
    drop_failed(leaves, "mixin-constraint-failed");
  }

  Value annotate(const Value& metadata) const {
    return metadata.with("excludedOverlays", Value::list(excluded_).or_absent())
        .with("constraintWarnings", Value::list(warnings_).or_absent());
  }

 private:
  void check(const Layer& leaf, const Value& constraint, const std::string& reason_prefix) {
    const constraint::Evaluation result =
        constraint::evaluate(snapshot_, constraint["name"].text(), constraint["value"].text());
    if (result.passed) return;
    add_once(failed_, leaf.name);
    warnings_.push_back(Value::map({{"overlay", leaf.name},
                                    {"constraint", constraint["name"].text()},
                                    {"expected", constraint["value"].text()},
                                    {"actual", Value(result.actual).or_absent()},
                                    {"reason", reason_prefix + result.reason}}));
  }

  void drop_failed(Layers& leaves, const char* reason) {
    for (const Layer* leaf : leaves) {
      if (has(failed_, leaf->name)) excluded_.push_back(Value::map({{"name", leaf->name}, {"reason", reason}}));
    }
    std::erase_if(leaves, [&](const Layer* leaf) { return has(failed_, leaf->name); });
  }

  const Catalog& catalog_;
  const Value& snapshot_;
  Strings failed_;
  Values excluded_;
  Values warnings_;
};

std::string translate(std::size_t dimension, const Value& reading) {
  for (const Entry& spelling : catalog::criteria_facts()["snapshot"][catalog::dimension_names[dimension]].entries()) {
    if (glob_matches(spelling.key, lower(trim(reading.text())))) return spelling.value.text();
  }
  return catalog::canonical_value(dimension, reading.text());
}

std::string accelerator_in(const Value& snapshot) {
  const Value& labels = constraint::find_subtype(snapshot, "NodeTopology", "label")["data"];
  const auto products = std::count_if(labels.entries().begin(), labels.entries().end(), [](const Entry& label) {
    return label.key.starts_with("nvidia.com/gpu.product.");
  });
  if (products > 1) return "";
  const std::string product = split(labels["nvidia.com/gpu.product"].text(), '|').front();
  const std::string words = "-" + join(split_words(replace_all(lower(product), "-", " ")), "-") + "-";
  for (const Value& known : catalog::criteria_facts()["snapshot"]["products"].items()) {
    if (contains(words, "-" + known.text() + "-")) return known.text();
  }
  return constraint::find_subtype(snapshot, "GPU", "hardware")["data"]["model"].text();
}

}  // namespace

Layers leaves_for(const Catalog& catalog, const catalog::Criteria& query) {
  Selection selection = Selector(catalog).select(query);
  if (!selection.os_choices.empty()) {
    fail("os-required", {},
         fmt::format("the service '{}' has recipes only for a named OS, so this query {}", query[catalog::service],
                     os_guard_reason(selection.os_choices)));
  }
  return std::move(selection.leaves);
}

Recipe resolve_query(const Catalog& catalog, const catalog::Criteria& query, const Value& snapshot) {
  if (query.specificity() == 0 && !snapshot.exists()) {
    fail("empty-query", {},
         "the query names nothing; give --service, --accelerator, --intent, --os, --platform or --nodes");
  }
  Layers leaves = leaves_for(catalog, query);
  const Composer composer(catalog);
  LeafFilter filter(catalog, snapshot);
  if (snapshot.exists()) {
    filter.apply_own_constraints(leaves);
    filter.apply_mixin_constraints(leaves, composer.compose(applied_overlays(catalog, leaves))["constraints"]);
  }
  const Layers applied = applied_overlays(catalog, leaves);
  return {query.to_value(), filter.annotate(make_metadata(names_of(applied))), composer.compose(applied)};
}

catalog::Criteria criteria_from_snapshot(const Value& snapshot, const catalog::KnownValues& known) {
  catalog::Criteria criteria;
  const auto take = [&](std::size_t dimension, const std::string& value) {
    if (has(known[dimension], value)) criteria.values[dimension] = value;
  };
  take(catalog::service,
       translate(catalog::service, constraint::find_subtype(snapshot, "K8s", "node")["data"]["provider"]));
  take(catalog::os, translate(catalog::os, constraint::find_subtype(snapshot, "OS", "release")["data"]["ID"]));
  take(catalog::accelerator, accelerator_in(snapshot));
  criteria.nodes = std::max<std::int64_t>(
      0, constraint::find_subtype(snapshot, "NodeTopology", "summary")["data"]["node-count"].as_integer());
  return criteria;
}

}  // namespace aicr::resolve
