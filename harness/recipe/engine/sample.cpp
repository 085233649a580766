#include "harness/recipe/engine/sample.h"

#include <algorithm>
#include <queue>
#include <set>

#include "harness/recipe/bundle/validations.h"
#include "harness/recipe/engine/staging.h"
#include "harness/recipe/resolve/engine_routes.h"
#include "harness/recipe/scenario/clauses.h"
#include "harness/recipe/tree/inputs.h"
#include "harness/support/base/hash.h"
#include "harness/support/base/parallel.h"

namespace aicr::engine {
namespace {

using FactList = std::vector<std::uint64_t>;

std::uint64_t fact(Values parts) { return Value::list(std::move(parts)).hash(); }

// Equal for two releases that install the same in the same way.
std::uint64_t identity_of(const bundle::Release& release) {
  const bundle::Component& component = *release.component;
  Values parts{release.name, component.values.fixed, component.values.dynamic};
  for (const char* field : {"namespace", "source", "chart", "version"}) parts.push_back(component.ref[field]);
  for (const bundle::Manifest& manifest : release.manifests) parts.emplace_back(manifest.file);
  return fact(std::move(parts));
}

// A refusal counts as a release of its own, so that each reason is tried once.
FactList releases_of(const scenario::Bundler& bundler, const resolve::Recipe& recipe) {
  FactList identities;
  const std::string refusal = refusal_in([&] {
    const bundle::Plan plan = bundler.plan(recipe);
    for (const bundle::Release* release : plan.releases) identities.push_back(identity_of(*release));
  });
  if (!refusal.empty()) identities.push_back(fact({refusal}));
  return identities;
}

// Takes, again and again, the first of the lists that adds most to `known`. Returns their positions.
std::vector<std::size_t> cover(const std::vector<FactList>& lists, Facts& known) {
  const auto gain_of = [&](std::size_t i) {
    return std::ranges::count_if(lists[i], [&](std::uint64_t each) { return !known.contains(each); });
  };
  std::priority_queue<std::pair<std::ptrdiff_t, std::size_t>> best;
  for (std::size_t i = 0; i < lists.size(); ++i) best.emplace(std::ssize(lists[i]), lists.size() - i);
  std::vector<std::size_t> chosen;
  while (!best.empty()) {
    const auto [hoped, rank] = best.top();
    best.pop();
    const std::size_t i = lists.size() - rank;
    const std::ptrdiff_t gain = gain_of(i);
    if (gain == 0) continue;
    if (gain < hoped) {
      best.emplace(gain, rank);
    } else {
      chosen.push_back(i);
      known.insert(lists[i].begin(), lists[i].end());
    }
  }
  return chosen;
}

class Sampler {
 public:
  Sampler(const resolve::Matrix& matrix, const std::vector<const scenario::Bundler*>& bundlers, const Facts& agreed)
      : matrix_(matrix),
        bundlers_(bundlers),
        agreed_(agreed),
        inputs_(*bundlers.front()->catalog().tree),
        queries_(resolve::sample_queries(matrix)) {
    add_missing_values();
  }

  Sample run() {
    Sample sample;
    std::vector<SampledBundle> bundles;
    std::vector<FactList> lists;
    for (const auto& of_query : parallel_map(queries_, [&](std::size_t query) { return bundles_of(query); })) {
      for (const auto& [bundle, facts] : of_query) {
        bundles.push_back(bundle);
        lists.push_back(facts);
      }
    }
    for (const std::size_t chosen : cover(lists, sample.facts)) sample.bundles.push_back(bundles[chosen]);

    lists = facts_of_recipes();
    for (std::size_t i = 0; i < queries_.size(); ++i) {
      if (std::ranges::find(sample.bundles, queries_[i], &SampledBundle::query) == sample.bundles.end()) continue;
      sample.queries.push_back(queries_[i]);
      sample.facts.insert(lists[i].begin(), lists[i].end());
    }
    for (const std::size_t chosen : cover(lists, sample.facts)) sample.queries.push_back(queries_[chosen]);
    return sample;
  }

 private:
  const resolve::Route& route_of(std::size_t query) const { return matrix_.routes[matrix_.route_of_query[query]]; }

  // Each criteria value is to stand in some query that resolves.
  void add_missing_values() {
    std::set<std::pair<std::size_t, std::size_t>> present;
    const auto adds_value = [&](std::size_t query) {
      const std::size_t before = present.size();
      const resolve::Axes::Positions positions = matrix_.axes.positions_of(query);
      for (std::size_t d = 0; d < tree::dimension_count; ++d) present.emplace(d, positions[d]);
      return present.size() > before;
    };
    for (const std::size_t query : queries_) {
      if (route_of(query).body.exists()) adds_value(query);
    }
    for (std::size_t query = 0; query < matrix_.route_of_query.size(); ++query) {
      if (matrix_.route_of_query[query] != resolve::none && route_of(query).body.exists() && adds_value(query))
        queries_.push_back(query);
    }
  }

  FactList unagreed(FactList facts) const {
    std::erase_if(facts, [&](std::uint64_t each) { return agreed_.contains(each); });
    std::ranges::sort(facts);
    facts.erase(std::unique(facts.begin(), facts.end()), facts.end());
    return facts;
  }

  std::uint64_t content_of(const std::string& file) const { return fact({file, inputs_.digest_of(file)}); }

  // The content of each layer, registry entry and file that the route's recipe rests on.
  const FactList& contents_of(const resolve::Route& route) const {
    return contents_.get(&route, [&] {
      const tree::Catalog& catalog = bundlers_.front()->catalog();
      FactList contents;
      for (const tree::Layer* overlay : route.applied) {
        contents.push_back(content_of(overlay->file));
        for (const Value& name : overlay->spec()["mixins"].items()) {
          if (const tree::Layer* mixin = catalog.mixin(name.text())) contents.push_back(content_of(mixin->file));
        }
      }
      for (const Value& ref : route.body["componentRefs"].items()) {
        if (!resolve::is_enabled(ref)) continue;
        append(contents, contents_of_refs_.get(ref, [&] {
          FactList of_ref{catalog.component(ref["name"].text()).hash()};
          for (const std::string& file : inputs_.files_of(ref)) of_ref.push_back(content_of(file));
          return of_ref;
        }));
      }
      return contents;
    });
  }

  static std::uint64_t outcome_of(const resolve::Route& route) {
    Values parts{route.refusal, route.profile, Value::count(route.faults.size())};
    for (const tree::Layer* overlay : route.applied) append(parts, {overlay->name, overlay->criteria.to_value()});
    return fact(std::move(parts));
  }

  std::vector<FactList> facts_of_recipes() const {
    // Any edit can keep aicr from loading the tree at all.
    const std::uint64_t whole_tree = fact({bundlers_.front()->catalog().tree->digest()});
    std::map<std::uint64_t, std::size_t> asked;
    std::vector<FactList> lists;
    for (const std::size_t query : queries_) {
      const resolve::Route& route = route_of(query);
      FactList facts = contents_of(route);
      facts.push_back(hash_combine(outcome_of(route), ++asked[outcome_of(route)]));
      if (route.body.exists()) facts.push_back(whole_tree);
      lists.push_back(unagreed(std::move(facts)));
    }
    return lists;
  }

  // aicr makes these bundles anyway and may refuse them, so they vouch for nothing. One of each size and deployer shows
  // the rule switches, in case there are no others.
  std::vector<std::pair<SampledBundle, FactList>> bundles_for_switches(std::size_t query,
                                                                       const resolve::Recipe& recipe) const {
    std::vector<std::pair<SampledBundle, FactList>> bundles;
    for (const scenario::Bundler* bundler : bundlers_) {
      if (!is_comparable(*bundler, recipe, true)) continue;
      for (const bundle::Deployer& deployer : bundler->deployers()) {
        FactList facts = unagreed({fact({"left to aicr", deployer.name, Value::count(recipe.components().size())})});
        if (!facts.empty()) bundles.emplace_back(SampledBundle{query, bundler, deployer}, std::move(facts));
      }
    }
    return bundles;
  }

  std::vector<std::pair<SampledBundle, FactList>> bundles_of(std::size_t query) const {
    const resolve::Route& route = route_of(query);
    std::vector<std::pair<SampledBundle, FactList>> bundles;
    if (!route.body.exists()) return bundles;
    const resolve::Recipe recipe = matrix_.recipe_for(query);
    if (bundle::needs_lacking_validation(bundlers_.front()->catalog(), recipe))
      return bundles_for_switches(query, recipe);
    FactList under_each_deployer = contents_of(route);
    for (const Entry& criterion : recipe.criteria.entries())
      under_each_deployer.push_back(fact({criterion.key, criterion.value}));
    for (const scenario::Bundler* bundler : bundlers_) {
      if (!is_comparable(*bundler, recipe, true)) continue;
      const std::uint64_t scenario = bundler->scenario().spec.hash();
      FactList once{hash_combine(outcome_of(matrix_.routes[matrix_.recipes[route.recipe]]), 0)};
      for (const std::uint64_t content : contents_of(route)) once.push_back(hash_combine(content, scenario));
      FactList pairwise = under_each_deployer;
      refusal_in([&] {
        pairwise.push_back(scenario::treatment_of(bundler->catalog(), bundler->scenario(), recipe)["flags"].hash());
      });
      for (const std::uint64_t release : agreed_.empty() ? releases_of(*bundler, recipe) : FactList())
        pairwise.push_back(hash_combine(release, scenario));
      for (const bundle::Deployer& deployer : bundler->deployers()) {
        FactList facts = once;
        const std::uint64_t name = fact({deployer.name});
        for (const std::uint64_t each : pairwise) facts.push_back(hash_combine(each, name));
        if (facts = unagreed(std::move(facts)); !facts.empty())
          bundles.emplace_back(SampledBundle{query, bundler, deployer}, std::move(facts));
      }
    }
    return bundles;
  }

  const resolve::Matrix& matrix_;
  const std::vector<const scenario::Bundler*>& bundlers_;
  const Facts& agreed_;
  tree::Inputs inputs_;
  std::vector<std::size_t> queries_;
  mutable Memo<const resolve::Route*, FactList> contents_;
  mutable Memo<Value, FactList, yaml::DataHash> contents_of_refs_;
};

}  // namespace

std::string refusal_in(const std::function<void()>& attempt) {
  try {
    attempt();
    return "";
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::bad_input) throw;
    return error.what();
  }
}

bool is_comparable(const scenario::Bundler& bundler, const resolve::Recipe& recipe, bool in_sample) {
  if (!std::ranges::all_of(bundler.deployers(), &bundle::Deployer::is_implemented)) return false;
  bool comparable = true;
  refusal_in([&] {
    const Value treatment = scenario::treatment_of(bundler.catalog(), bundler.scenario(), recipe);
    comparable = bundle::parse_options(treatment["flags"], bundler.scenario().options.folder).aicr_only.empty() &&
                 !(in_sample && treatment["recipeFlags"].size() > 0);
  });
  return comparable;
}

Sample choose_sample(const resolve::Matrix& matrix, const std::vector<const scenario::Bundler*>& bundlers,
                     const Facts& agreed) {
  return Sampler(matrix, bundlers, agreed).run();
}

}  // namespace aicr::engine
