#include "harness/recipe/engine/parity.h"

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "harness/recipe/bundle/engine_files.h"
#include "harness/recipe/bundle/read.h"
#include "harness/recipe/bundle/validations.h"
#include "harness/recipe/resolve/engine_routes.h"
#include "harness/recipe/scenario/bundler.h"
#include "harness/recipe/scenario/clauses.h"
#include "harness/support/base/activity.h"
#include "harness/support/base/wording.h"

namespace aicr::engine {
namespace {

using Disparities = std::vector<Disparity>;

struct Case {
  std::string name;
  tree::Criteria query;
  std::optional<resolve::Recipe> ours{};
  std::string our_refusal{};
  Value theirs{};  // aicr's recipe; absent unless both resolve it.
  Disparities found{};
};

struct Job {
  const Case* of;
  const scenario::Bundler* bundler;
  bundle::Deployer deployer;
  bool is_left_to_aicr = false;  // So its refusal says nothing of the harness's rules.
  Disparities found{};
  std::size_t files = 0;
  Value flags{};
};

void compare(Disparities& found, const std::string& subject, const Value& theirs, const Value& ours) {
  for (yaml::Difference& difference : yaml::diff_values(theirs, ours))
    found.push_back({subject, std::move(difference)});
}

// The two programs word their refusals differently, so only whether they refuse counts. True if neither does.
bool compare_outcomes(Disparities& found, const std::string& subject, const std::string& their_refusal,
                      const std::string& our_refusal) {
  const auto outcome = [](const std::string& refusal) { return refusal.empty() ? "accepted" : "refused: " + refusal; };
  if (their_refusal.empty() != our_refusal.empty()) {
    compare(found, subject, outcome(their_refusal), outcome(our_refusal));
    found.back().is_outcome = true;
  }
  return their_refusal.empty() && our_refusal.empty();
}

void compare_recipes(Disparities& found, const Value& theirs, const resolve::Recipe& ours) {
  compare(found, "recipe", bundle::without_build_stamps("recipe.yaml", theirs),
          bundle::without_build_stamps("recipe.yaml", ours.to_document()));
}

Case case_of(const resolve::Matrix& matrix, const tree::Criteria& query) {
  const std::size_t number = matrix.axes.number_of(query);
  if (number == resolve::none) return {"a refused query", query, {}, "names an unknown value"};
  const resolve::Route& route = matrix.routes[matrix.route_of_query[number]];
  if (!route.refusal.empty()) return {"a refused query", query, {}, route.refusal};
  if (!route.faults.empty()) return {route.name(), query, {}, route.faults.front().message};
  return {route.name(), query, matrix.recipe_for(number)};
}

std::vector<Case> cases_of(const resolve::Matrix& matrix, const Extent& extent) {
  std::vector<std::size_t> numbers;
  Strings known;
  for (const auto& named : matrix.named) known.push_back(named.first);
  for (const std::string& name : extent.names) {
    if (!has(known, name)) {
      fail("unknown-recipe", {},
           fmt::format("there is no named recipe '{}'; {}", name, suggest(name, known, "name an overlay")));
    }
    numbers.push_back(matrix.named.at(name));
  }
  if (extent.names.empty() && extent.queries.empty()) {
    for (std::size_t r = 0; r < matrix.routes.size(); ++r) {
      const resolve::Route& route = matrix.routes[r];
      if (route.recipe == resolve::none || matrix.recipes[route.recipe] == r) numbers.push_back(route.first_query);
    }
  }
  std::vector<Case> cases;
  for (const std::size_t number : numbers) cases.push_back(case_of(matrix, matrix.axes.query(number)));
  for (const tree::Criteria& query : extent.queries) cases.push_back(case_of(matrix, query));
  return cases;
}

// `cases` are the sample's queries, in their order.
std::vector<Job> sampled_jobs(const Sample& sample, const std::vector<Case>& cases) {
  std::vector<Job> jobs;
  for (const SampledBundle& bundle : sample.bundles) {
    const Case& one =
        cases.at(static_cast<std::size_t>(std::ranges::find(sample.queries, bundle.query) - sample.queries.begin()));
    if (!one.theirs.exists()) continue;
    const bool is_left_to_aicr = bundle::needs_lacking_validation(bundle.bundler->catalog(), one.ours.value());
    jobs.push_back({&one, bundle.bundler, bundle.deployer, is_left_to_aicr});
  }
  return jobs;
}

std::vector<Job> all_jobs(const std::vector<const scenario::Bundler*>& bundlers, const std::vector<Case>& cases) {
  std::vector<Job> jobs;
  for (const scenario::Bundler* bundler : bundlers) {
    for (const bundle::Deployer& deployer : bundler->deployers()) {
      for (const Case& one : cases) {
        if (one.theirs.exists() && is_comparable(*bundler, one.ours.value(), false))
          jobs.push_back({&one, bundler, deployer});
      }
    }
  }
  return jobs;
}

class Tally {
 public:
  void add(const Disparities& found, const Case& one, const std::string& bundle) {
    for (const Disparity& disparity : found) {
      const yaml::Difference& difference = disparity.difference;
      const Value key = Value::map({{"subject", disparity.subject},
                                    {"path", difference.path},
                                    {"theirs", difference.before},
                                    {"ours", difference.after}});
      const auto [slot, fresh] = index_.emplace(key, all_.size());
      if (fresh) all_.emplace_back(disparity).example = one.query;
      add_once(all_[slot->second].recipes, one.name);
      if (!bundle.empty()) add_once(all_[slot->second].bundles, bundle);
    }
  }

  Disparities take() {
    std::stable_sort(all_.begin(), all_.end(),
                     [](const Disparity& a, const Disparity& b) { return a.recipes.size() > b.recipes.size(); });
    return std::move(all_);
  }

 private:
  std::unordered_map<Value, std::size_t, yaml::DataHash> index_;
  Disparities all_;
};

}  // namespace

class ParityChecker::Comparison {
 public:
  explicit Comparison(const ParityChecker& checker) : authority_(checker.authority_), parsed_(checker.parsed_) {}

  void compare_recipe(Case& one) const {
    const tree::Engine::Answer answer = resolve::ask_for_recipe(authority_, one.query);
    if (!compare_outcomes(one.found, "recipe", answer.refusal, one.our_refusal)) return;
    one.theirs = answer.document;
    compare_recipes(one.found, one.theirs, *one.ours);
  }

  // Each program bundles its own recipe, as it would for a user.
  void compare_bundle(Job& job) const {
    const scenario::Scenario& scenario = job.bundler->scenario();
    Value treatment = Value::map({{"flags", scenario.options.flags}});
    scenario::Request request;
    const std::string unresolved = refusal_in([&] {
      treatment = scenario::treatment_of(job.bundler->catalog(), scenario, *job.of->ours);
      request = job.bundler->request_for(*job.of->ours);
    });
    tree::Engine::Answer recipe{job.of->theirs, ""};
    if (treatment["recipeFlags"].size() > 0) {
      recipe = resolve::ask_for_recipe(authority_, scenario::query_with(*job.of->ours, treatment["recipeFlags"]));
      if (!compare_outcomes(job.found, "recipe", recipe.refusal, unresolved)) return;
      compare_recipes(job.found, recipe.document, request.recipe);
    }
    const bundle::Options options = bundle::parse_options(treatment["flags"], scenario.options.folder);
    const tree::Engine::Bundle theirs =
        authority_.aicr->bundle(recipe.document, job.deployer.name, bundle::to_arguments(options));
    if (job.is_left_to_aicr && !theirs.refusal.empty()) return;
    bundle::Plan plan;
    bundle::Files ours;
    const std::string refusal = !unresolved.empty() ? unresolved : refusal_in([&] {
      plan = request.planner->plan(request.recipe);
      ours = bundle::bundle_files(plan, options, job.deployer);
    });
    if (!compare_outcomes(job.found, "bundle", theirs.refusal, refusal)) return;
    job.flags = options.flags;
    compare_files(job, theirs.files, ours, plan);
  }

 private:
  void compare_files(Job& job, const std::vector<tree::ReadyFile>& theirs, const bundle::Files& ours,
                     const bundle::Plan& plan) const {
    Strings our_paths;
    std::map<std::string, const bundle::File*> by_path;
    for (const bundle::File& file : ours) {
      our_paths.push_back(file.path);
      by_path[bundle::without_folder_number(file.path)] = &file;
    }
    Strings their_paths;
    for (const tree::ReadyFile& file : theirs) {
      if (file.path != "checksums.txt") their_paths.push_back(file.path);
      const auto own = by_path.find(bundle::without_folder_number(file.path));
      if (own != by_path.end() && bundle::is_data_file(file.path)) compare_file(job, file, *own->second, plan);
    }
    compare(job.found, "the list of files", Value::strings(their_paths), Value::strings(our_paths));
    compare_checksummed(job, theirs, by_path);
  }

  static void compare_checksummed(Job& job, const std::vector<tree::ReadyFile>& theirs,
                                  const std::map<std::string, const bundle::File*>& ours) {
    for (const tree::ReadyFile& file : theirs) {
      const auto own = ours.find(bundle::without_folder_number(file.path));
      if (own == ours.end()) continue;
      compare(job.found, "whether checksums.txt lists " + own->first,
              Value::boolean(bundle::is_in_checksums(theirs, file.path)), Value::boolean(own->second->in_checksums));
    }
  }

  // A file that does not parse, such as a template that Flux ships, is compared as text.
  static Value content_of(const std::string& path, const tree::ReadyText& text, const bundle::Deployer& deployer) {
    try {
      if (deployer != bundle::Deployer::flux || !contains(path, "/templates/"))
        return bundle::without_build_stamps(path, bundle::parse_bundle_file(text));
    } catch (const Error&) {
      // Compared as text.
    }
    return text.bytes();
  }

  Value own_content(const bundle::File& file, const bundle::Plan& plan, const bundle::Deployer& deployer) const {
    if (file.path == "recipe.yaml") return bundle::without_build_stamps(file.path, plan.recipe.to_document());
    const std::string text = file.text();
    const std::string path = bundle::without_folder_number(file.path);
    // Most files recur in many bundles.
    return parsed_.get(fmt::format("{} {}\n{}", deployer == bundle::Deployer::flux, path, text),
                       [&] { return content_of(file.path, tree::ReadyText(path, text), deployer); });
  }

  void compare_file(Job& job, const tree::ReadyFile& theirs, const bundle::File& ours, const bundle::Plan& plan) const {
    ++job.files;
    const Value wanted = content_of(theirs.path, *theirs.content, job.deployer);
    const Value own = own_content(ours, plan, job.deployer);
    if (own == wanted) return;
    // The same data with its source lines, if the plan has it.
    Values located{ours.wiring, ours.path == "recipe.yaml" ? own : Value()};
    for (const bundle::Component* component : plan.components) located.push_back(component->values.fixed);
    const auto same = std::find(located.begin(), located.end(), own);
    const std::size_t first = job.found.size();
    compare(job.found, bundle::without_folder_number(ours.path), wanted, same == located.end() ? own : *same);
    for (std::size_t i = first; i < job.found.size() && same == located.end(); ++i) job.found[i].difference.cause = {};
  }

  const tree::Authority& authority_;
  Memo<std::string, Value>& parsed_;
};

std::string Disparity::title() const { return subject + (difference.path.empty() ? "" : ": " + difference.path); }

ParityChecker::ParityChecker(tree::Authority authority, const std::vector<scenario::Scenario>& scenarios,
                             bundle::KustomizeBuilder build_kustomize)
    : authority_(std::move(authority)), build_kustomize_(std::move(build_kustomize)) {
  for (const scenario::Scenario& each : scenarios) scenarios_.push_back(scenario::as_offered(each, *authority_.aicr));
}

Parity ParityChecker::check(const tree::Catalog& catalog, const Extent& extent) const {
  const Comparison comparison(*this);
  const resolve::Matrix matrix = resolve::resolve_matrix(catalog);
  const auto renderer = std::make_shared<const bundle::ManifestRenderer>();
  std::deque<scenario::Bundler> storage;
  std::vector<const scenario::Bundler*> bundlers;
  for (const scenario::Scenario& scenario : scenarios_)
    bundlers.push_back(&storage.emplace_back(catalog, scenario, build_kustomize_, renderer));

  const Sample sample = extent.agreed ? choose_sample(matrix, bundlers, *extent.agreed) : Sample();
  std::vector<Case> cases = extent.agreed ? std::vector<Case>() : cases_of(matrix, extent);
  for (const std::size_t query : sample.queries) cases.push_back(case_of(matrix, matrix.axes.query(query)));
  activity::parallel_for("comparing recipes", cases.size(),
                         [&](std::size_t i) { comparison.compare_recipe(cases[i]); });

  std::vector<Job> jobs = extent.agreed ? sampled_jobs(sample, cases) : all_jobs(bundlers, cases);
  activity::parallel_for("comparing bundles", jobs.size(), [&](std::size_t i) { comparison.compare_bundle(jobs[i]); });

  Parity parity{.bundles = jobs.size(), .facts = sample.facts};
  Tally tally;
  for (const Case& one : cases) {
    parity.recipes += one.ours ? 1U : 0U;
    tally.add(one.found, one, "");
  }
  parity.refusals = cases.size() - parity.recipes;
  for (const Job& job : jobs) {
    const std::string under = scenarios_.size() == 1 ? "" : fmt::format(" ({})", job.bundler->scenario().name);
    tally.add(job.found, *job.of, job.deployer.name + under);
    parity.files += job.files;
    const bool is_new = std::find(parity.flags.begin(), parity.flags.end(), job.flags) == parity.flags.end();
    if (job.files > 0 && is_new) parity.flags.push_back(job.flags);
  }
  parity.disparities = tally.take();
  return parity;
}

}  // namespace aicr::engine
