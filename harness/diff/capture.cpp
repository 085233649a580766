#include "harness/diff/capture.h"

#include <unordered_map>

#include "harness/base/parallel.h"
#include "harness/bundle/special_cases.h"
#include "harness/diff/subjects.h"
#include "harness/resolve/values.h"

namespace aicr::diff {
namespace {

struct Variant {
  const scenario::Scenario* scenario;
  std::vector<bundle::Deployer> deployers;
  std::unique_ptr<bundle::Planner> planner;
};

std::vector<Variant> variants_of(const catalog::Catalog& catalog, const std::vector<scenario::Scenario>& scenarios) {
  const auto renderer = std::make_shared<const bundle::ManifestRenderer>();
  std::vector<Variant> variants;
  for (const scenario::Scenario& scenario : scenarios) {
    variants.push_back(
        {&scenario, {}, std::make_unique<bundle::Planner>(catalog, scenario.options, nullptr, renderer)});
    for (const Value& name : scenario.spec["deployers"].items())
      variants.back().deployers.push_back(bundle::parse_deployer(name));
    if (variants.back().deployers.empty())
      fail("missing-field", scenario.spec["deployers"].where(), "the scenario would render nothing; name a deployer");
  }
  return variants;
}

// Splits the matrix's routes by bundle context. Returns a query for each group.
std::vector<std::size_t> group_queries(const resolve::Matrix& matrix, Capture& capture) {
  std::vector<std::size_t> queries;
  std::map<std::pair<std::size_t, Strings>, std::size_t> numbers;
  std::map<std::pair<std::string, std::int64_t>, Strings> contexts;
  capture.group_of_query.assign(matrix.route_of_query.size(), none);
  for (std::size_t q = 0; q < matrix.route_of_query.size(); ++q) {
    if (matrix.route_of_query[q] == none) continue;
    const resolve::Route& route = matrix.routes[matrix.route_of_query[q]];
    const catalog::Criteria query = matrix.axes.query(q);
    const auto [known, fresh_context] = contexts.try_emplace({query[catalog::service], query.nodes});
    if (fresh_context) {
      const Value context = bundle::bundle_context(query.to_value());
      for (const Entry& entry : context.entries()) known->second.push_back(entry.key + "=" + entry.value.text());
    }
    Strings context = route.refusal.empty() ? known->second : Strings{};
    if (route.refusal.empty() && !route.profile.empty()) context.push_back("profile=" + route.profile);
    const auto [slot, fresh] = numbers.try_emplace({matrix.route_of_query[q], context}, capture.groups.size());
    capture.group_of_query[q] = slot->second;
    if (!fresh) continue;
    capture.groups.push_back({resolve::names_of(route.applied), context, route.refusal, {}, route.recipe});
    queries.push_back(q);
  }
  for (const auto& [name, query] : matrix.named) capture.groups[capture.group_of_query[query]].named.push_back(name);
  return queries;
}

}  // namespace

Value values_or_absent(const catalog::Catalog& catalog, const Value& ref) {
  try {
    return resolve::tree_values(catalog, ref);
  } catch (const Error&) {
    return {};
  }
}

Capture capture_tree(const catalog::Catalog& catalog, const resolve::Matrix& matrix,
                     const std::vector<scenario::Scenario>& scenarios) {
  Capture capture = capture_despite_faults(catalog, matrix, scenarios);
  fail_on_errors(capture.faults);
  return capture;
}

Capture capture_despite_faults(const catalog::Catalog& catalog, const resolve::Matrix& matrix,
                               const std::vector<scenario::Scenario>& scenarios) {
  Capture capture;
  capture.axes = matrix.axes;
  capture.recipe_count = matrix.recipes.size();
  for (const scenario::Scenario& scenario : scenarios) capture.scenarios.push_back(scenario.name);
  const std::vector<Variant> variants = variants_of(catalog, scenarios);
  const std::vector<std::size_t> queries = group_queries(matrix, capture);

  // Groups with one recipe and context are rendered once.
  std::map<std::pair<std::size_t, Strings>, std::size_t> first_alike;
  std::vector<std::size_t> twin;
  for (const Group& group : capture.groups) {
    const std::size_t first = first_alike.try_emplace({group.recipe, group.context}, twin.size()).first->second;
    twin.push_back(group.recipe == none ? twin.size() : first);
  }

  const SubjectMaker maker;
  std::vector<Entries> documents(capture.cell_count());
  std::vector<Findings> faults(capture.cell_count());
  parallel_for(capture.cell_count(), [&](std::size_t cell) {
    const std::size_t group = cell / variants.size();
    if (twin[group] != group || !capture.groups[group].refusal.empty()) return;
    const Variant& variant = variants[cell % variants.size()];
    const resolve::Recipe recipe = matrix.recipe_for(queries[group]);
    try {
      fail_on_errors(matrix.routes[matrix.route_of_query[queries[group]]].faults);
      documents[cell] = maker.subjects_of(recipe, *variant.planner, variant.deployers);
    } catch (const Error& error) {
      faults[cell] = error.findings();
      documents[cell] = maker.subjects_despite(error.finding(), recipe, catalog);
    }
  });

  for (std::size_t cell = 0; cell < capture.cell_count(); ++cell) {
    const std::size_t group = cell / variants.size();
    const std::size_t rendered = capture.cell(twin[group], cell % variants.size());
    for (const Finding& fault : faults[rendered])
      capture.faults.emplace_back(fault).recipes = capture.groups[group].named;
    if (!documents[cell].empty() && faults[cell].empty())
      capture.bundle_count += variants[cell % variants.size()].deployers.size();
    for (const Entry& subject : documents[rendered])
      capture.subjects.try_emplace(subject.key, capture.cell_count()).first->second[cell] = subject.value;
  }
  sort_and_merge(capture.faults);
  return capture;
}

}  // namespace aicr::diff
