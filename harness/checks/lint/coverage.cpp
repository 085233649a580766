// Queries that succeed without the service, accelerator or platform that they asked for, grouped by cause.
#include <algorithm>

#include "harness/checks/lint/stages.h"
#include "harness/support/base/wording.h"

namespace aicr::lint {
namespace {

using resolve::Layers;
using tree::Criteria;
using tree::dimension_count;
using tree::dimension_names;

constexpr std::size_t node_count = dimension_count;  // As a sixth dimension.

bool accepts(const Criteria& served, const Criteria& query, std::size_t d) {
  return d == node_count ? served.nodes == 0 || served.nodes == query.nodes : !served.sets(d) || served[d] == query[d];
}

// The overlays for a value are narrowed one dimension at a time; the one that leaves none is the cause.
struct Cause {
  std::size_t dimension = 0;
  Layers last_candidates;
};

Cause cause_of(Layers candidates, const Criteria& query) {
  for (std::size_t d = 0; d < node_count; ++d) {
    const auto refuses = [&](const tree::Layer* overlay) { return !accepts(overlay->criteria, query, d); };
    if (std::all_of(candidates.begin(), candidates.end(), refuses)) return {d, std::move(candidates)};
    std::erase_if(candidates, refuses);
  }
  return {node_count, std::move(candidates)};
}

struct Loss {
  std::size_t queries = 0;
  Criteria example;  // The shortest.
  const tree::Layer* nearest = nullptr;
  Strings needed;  // The values with which the overlays would apply.
  Layers counted;  // Those whose values were added last. Neighbouring queries mostly have the same.

  void add(const Criteria& query, const Cause& cause) {
    if (queries++ == 0 || query.specificity() < example.specificity()) {
      example = query;
      nearest = *std::min_element(
          cause.last_candidates.begin(), cause.last_candidates.end(),
          [](const auto* a, const auto* b) { return a->criteria.specificity() < b->criteria.specificity(); });
    }
    if (cause.last_candidates == counted) return;
    counted = cause.last_candidates;
    for (const tree::Layer* overlay : counted) {
      add_once(needed, cause.dimension == node_count ? std::to_string(overlay->criteria.nodes)
                                                     : overlay->criteria[cause.dimension]);
    }
  }
};

void report_loss(Inspection& inspection, std::size_t d, const std::string& value, std::size_t cause, Loss& loss) {
  const std::string_view flag = cause == node_count ? "nodes" : dimension_names[cause];
  sort_unique(loss.needed);
  inspection.report(
      "query-loses-criterion", loss.nearest->spec()["criteria"].where_key(flag),
      fmt::format("queries for the {} {} get no overlay for it unless --{} fits; {} lose it so, such as `{}`",
                  dimension_names[d], value, flag, count_of(loss.queries, "query"), join(loss.example.to_flags(), " ")),
      fmt::format("the overlays need --{} {}", flag, join(loss.needed, " or ")),
      {.subject = fmt::format("{} {} by {}", dimension_names[d], value, flag), .recipes = Strings{}});
}

void check_dimension(Inspection& inspection, std::size_t d) {
  const resolve::Matrix& matrix = inspection.matrix;
  std::map<std::string, Layers> serving;
  for (const tree::Layer& overlay : inspection.catalog.overlays) {
    if (overlay.criteria.sets(d)) serving[overlay.criteria[d]].push_back(&overlay);
  }
  std::map<std::pair<std::string, std::size_t>, Loss> losses;
  Strings unserved;
  std::size_t unserved_queries = 0;
  for (std::size_t q = 0; q < matrix.route_of_query.size(); ++q) {
    if (matrix.route_of_query[q] == resolve::none) continue;
    const resolve::Route& route = matrix.routes[matrix.route_of_query[q]];
    if (!route.body.exists()) continue;
    const Criteria query = matrix.axes.query(q);
    const auto serves = [&](const tree::Layer* overlay) { return overlay->criteria[d] == query[d]; };
    if (!query.sets(d) || std::any_of(route.applied.begin(), route.applied.end(), serves)) continue;
    if (const auto candidates = serving.find(query[d]); candidates != serving.end()) {
      const Cause cause = cause_of(candidates->second, query);
      losses[{query[d], cause.dimension}].add(query, cause);
    } else {
      add_once(unserved, query[d]);
      ++unserved_queries;
    }
  }
  for (auto& [key, loss] : losses) report_loss(inspection, d, key.first, key.second, loss);
  if (unserved.empty()) return;
  inspection.report("query-loses-criterion", inspection.catalog.base.where(),
                    fmt::format("no overlay serves the {} {}; aicr accepts {} for them and answers without",
                                dimension_names[d], join(unserved, ", "), count_of(unserved_queries, "query")),
                    "add overlays for those that you support",
                    {.subject = std::string(dimension_names[d]), .recipes = Strings{}});
}

}  // namespace

void check_coverage(Inspection& inspection) {
  if (!inspection.lost_files.empty()) return;  // A lost overlay would show as a hole.
  for (const std::size_t d : {tree::service, tree::accelerator, tree::platform}) check_dimension(inspection, d);
}

}  // namespace aicr::lint
