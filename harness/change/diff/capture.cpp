#include "harness/change/diff/capture.h"

#include <algorithm>
#include <unordered_map>

#include "harness/change/diff/subjects.h"
#include "harness/recipe/bundle/engine_files.h"
#include "harness/recipe/bundle/special_cases.h"
#include "harness/recipe/bundle/validations.h"
#include "harness/recipe/resolve/values.h"
#include "harness/recipe/scenario/bundler.h"
#include "harness/recipe/scenario/clauses.h"
#include "harness/support/base/parallel.h"

namespace aicr::diff {
namespace {

using Bundlers = std::vector<std::unique_ptr<scenario::Bundler>>;

Bundlers bundlers_of(const tree::Catalog& catalog, const std::vector<scenario::Scenario>& scenarios) {
  const auto renderer = std::make_shared<const bundle::ManifestRenderer>();
  Bundlers bundlers;
  for (const scenario::Scenario& scenario : scenarios) {
    bundlers.push_back(std::make_unique<scenario::Bundler>(catalog, scenario, nullptr, renderer));
    if (bundlers.back()->deployers().empty())
      fail("missing-field", scenario.spec["deployers"].where(), "the scenario would render nothing; name a deployer");
  }
  return bundlers;
}

struct Cell {
  Entries subjects;
  Findings faults;
  std::size_t bundles = 0;
};

bool is_refused(const scenario::Request& request, const bundle::Deployer& deployer) {
  try {
    bundle::lay_out(request.planner->plan(request.recipe), request.planner->options(), deployer);
    return false;
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::bad_input) throw;
    return true;
  }
}

// A refusal that the scenario expects is recorded in its words, which are the same for every engine.
Cell render_cell(const SubjectMaker& maker, const scenario::Bundler& bundler, const scenario::Request& request) {
  std::vector<bundle::Deployer> deployers;
  Entries refusals;
  for (const bundle::Deployer& deployer : bundler.deployers()) {
    const Value reason = request.refusal_for(deployer)["refused"];
    if (reason.exists() && is_refused(request, deployer)) {
      refusals.push_back({deployer.name, Value::map({{"refused", reason}})});
    } else if (!reason.exists() || request.refusal_for(deployer)["mayBeMade"].is_true()) {
      deployers.push_back(deployer);
    } else {
      fail("bad-scenario", reason.where(),
           fmt::format("the scenario expects a refusal, but the bundle for {} is made; remove or narrow this clause",
                       deployer.name));
    }
  }
  Cell cell{deployers.empty() ? maker.subjects_despite({}, request.recipe, bundler.catalog())
                              : maker.subjects_of(request.recipe, *request.planner, deployers),
            {},
            deployers.size()};
  for (Entry& subject : cell.subjects) {
    if (subject.key != "bundles" || refusals.empty()) continue;
    append(refusals, subject.value.without("fault").entries());
    subject.value = Value::map(refusals);
  }
  return cell;
}

// What fails for want of a program says nothing about the tree.
bool is_about_the_tree(const Error& error) {
  return error.kind() == Error::Kind::bad_input || error.finding().code == bundle::unknown_rule;
}

// Splits the matrix's routes by bundle context. Returns a query for each group.
std::vector<std::size_t> group_queries(const resolve::Matrix& matrix, Capture& capture) {
  std::vector<std::size_t> queries;
  std::map<std::pair<std::size_t, Strings>, std::size_t> numbers;
  using Reading = std::pair<std::size_t, std::size_t>;  // All that a context reads: the service and the node count.
  std::map<Reading, Strings> contexts;
  std::map<std::pair<std::size_t, Reading>, std::size_t> groups;
  capture.group_of_query.assign(matrix.route_of_query.size(), none);
  for (std::size_t q = 0; q < matrix.route_of_query.size(); ++q) {
    if (matrix.route_of_query[q] == none) continue;
    const resolve::Route& route = matrix.routes[matrix.route_of_query[q]];
    const resolve::Axes::Positions positions = matrix.axes.positions_of(q);
    const Reading reading{positions[tree::service], positions[tree::dimension_count]};
    const auto [known_group, is_first] = groups.try_emplace({matrix.route_of_query[q], reading});
    capture.group_of_query[q] = known_group->second;
    if (!is_first) continue;

    const auto [known, fresh_context] = contexts.try_emplace(reading);
    if (fresh_context) {
      const Value context = bundle::bundle_context(matrix.axes.query(q).to_value());
      for (const Entry& entry : context.entries()) known->second.push_back(entry.key + "=" + entry.value.text());
    }
    Strings context = route.refusal.empty() ? known->second : Strings{};
    if (route.refusal.empty() && !route.profile.empty()) context.push_back("profile=" + route.profile);
    const auto [slot, fresh] = numbers.try_emplace({matrix.route_of_query[q], context}, capture.groups.size());
    capture.group_of_query[q] = known_group->second = slot->second;
    if (!fresh) continue;
    // A route that does not resolve may have nothing but its leaves to tell it from the others.
    const bool is_lost = route.applied.empty() && route.refusal.empty();
    capture.groups.push_back({.overlays = resolve::names_of(is_lost ? route.leaves : route.applied),
                              .context = context,
                              .refusal = route.refusal,
                              .named = {},
                              .recipe = route.recipe,
                              .route = matrix.route_of_query[q]});
    queries.push_back(q);
  }
  for (const auto& [name, query] : matrix.named) capture.groups[capture.group_of_query[query]].named.push_back(name);
  return queries;
}

}  // namespace

const Value& Capture::document(const std::string& subject, std::size_t cell) const {
  static const Value absent;
  const auto found = subjects.find(subject);
  return found == subjects.end() ? absent : found->second[cell];
}

Strings subjects_of_either(const Capture& before, const Capture& after) {
  Strings subjects;
  for (const Capture* capture : {&before, &after}) {
    for (const auto& named : capture->subjects) subjects.push_back(named.first);
  }
  sort_unique(subjects);
  return subjects;
}

Value values_or_absent(const tree::Catalog& catalog, const Value& ref) {
  try {
    return resolve::tree_values(catalog, ref);
  } catch (const Error&) {
    return {};
  }
}

Capture capture_tree(const tree::Catalog& catalog, const resolve::Matrix& matrix,
                     const std::vector<scenario::Scenario>& scenarios) {
  Capture capture;
  capture.axes = matrix.axes;
  capture.named_queries = matrix.named;
  capture.recipe_count = matrix.recipes.size();
  for (const scenario::Scenario& scenario : scenarios) capture.scenarios.push_back(scenario.name);
  const Bundlers bundlers = bundlers_of(catalog, scenarios);
  const std::vector<std::size_t> queries = group_queries(matrix, capture);

  // Cells with one recipe, context and treatment are rendered once.
  Values keys(capture.cell_count());
  Values treatments(keys.size());
  parallel_for(keys.size(), [&](std::size_t cell) {
    const Group& group = capture.groups[cell / bundlers.size()];
    keys[cell] = Value::count(cell);
    if (group.recipe == none) return;
    const scenario::Scenario& scenario = bundlers[cell % bundlers.size()]->scenario();
    try {
      const resolve::Recipe recipe = matrix.recipe_for(queries[cell / bundlers.size()]);
      const Value& treatment = treatments[cell] = scenario::treatment_of(catalog, scenario, recipe);
      if (treatment["recipeFlags"].size() > 0) return;
      keys[cell] = Value::list({scenario.name, Value::count(group.recipe), Value::strings(group.context), treatment,
                                Value::strings(bundle::unmet_validations(catalog, recipe))});
    } catch (const Error&) {
      // Rendering the cell meets the same fault.
    }
  });
  std::unordered_map<Value, std::size_t, yaml::DataHash> first_alike;
  std::vector<std::size_t> twin;
  for (const Value& key : keys) twin.push_back(first_alike.try_emplace(key, twin.size()).first->second);

  const SubjectMaker maker;
  std::vector<Cell> cells(capture.cell_count());
  parallel_for(cells.size(), [&](std::size_t cell) {
    const std::size_t group = cell / bundlers.size();
    if (twin[cell] != cell || !capture.groups[group].refusal.empty()) return;
    const resolve::Recipe recipe = matrix.recipe_for(queries[group]);
    try {
      fail_on_errors(matrix.routes[matrix.route_of_query[queries[group]]].faults);
      const scenario::Bundler& bundler = *bundlers[cell % bundlers.size()];
      const Value& treatment = treatments[cell];
      cells[cell] = render_cell(
          maker, bundler, treatment.exists() ? bundler.request_for(recipe, treatment) : bundler.request_for(recipe));
    } catch (const Error& error) {
      if (!is_about_the_tree(error)) throw;
      cells[cell] = {maker.subjects_despite(error.finding(), recipe, catalog), error.findings()};
    }
  });

  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    const Cell& rendered = cells[twin[cell]];
    for (const Finding& fault : rendered.faults)
      capture.faults.emplace_back(fault).recipes = capture.groups[cell / bundlers.size()].named;
    capture.bundle_count += cells[cell].bundles;
    for (const Entry& subject : rendered.subjects)
      capture.subjects.try_emplace(subject.key, cells.size()).first->second[cell] = subject.value;
  }
  sort_and_merge(capture.faults);
  if (capture.bundle_count == 0 && capture.recipe_count > 0 && capture.faults.empty())
    fail("bad-scenario", scenarios.front().spec.where(),
         "every bundle is refused; narrow the clauses that expect that");
  return capture;
}

}  // namespace aicr::diff
